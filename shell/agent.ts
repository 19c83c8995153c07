/** Performs the effects on the agent and on Pi's process. */
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { CEILING_VARIABLE, writeCeilings } from "../core/modes/inheritance.ts";
import type { ModelChoice } from "../core/modes/mode.ts";
import type { Runs } from "./host.ts";
import type { Pi } from "./pi.ts";
import type { Session } from "./session.ts";

type Content = Exclude<Parameters<Pi["sendUserMessage"]>[0], string>;

/** Pi only logs a prompt that it could not start, so the wait for its run has an end. */
const START_TIMEOUT = 30_000;

export function modelOf({ pi, ctx }: Session): ModelChoice {
  return { model: ctx.model && `${ctx.model.provider}/${ctx.model.id}`, thinking: pi.getThinkingLevel() };
}

export class Agent {
  /** Images that came with a message which the core took for itself. They go with the next prompt. */
  images: Content = [];
  /** Changes of model that are the core's own, and so are no news to it. */
  switches = 0;
  private switched: Promise<unknown> = Promise.resolve();
  private aborts = 0;
  private exitCode: number | undefined;

  constructor(private readonly session: Session, private readonly runs: Runs) {
    const { performers, pi, ctx } = session;
    performers.prompt = ({ text }) => this.prompt(text);
    performers.abort = () => {
      this.aborts++;
      runs.cancelled();
      ctx.abort();
    };
    performers.use_model = ({ model }) => {
      this.switches++;
      return this.switched = this.switched.then(() => this.useModel(model)).catch((error) => session.fail(error))
        .finally(() => this.switches--);
    };
    performers.bequeath = ({ ceilings }) => void (process.env[CEILING_VARIABLE] = writeCeilings(process.pid, ceilings));
    performers.announce = ({ summary }) => pi.events.emit("gearbox:state", summary);
    performers.exit_code = ({ code }) => {
      // Set any earlier, the code would give way to Pi's own 1 for an aborted reply.
      if (!ctx.hasUI && this.exitCode === undefined) process.once("exit", () => process.exitCode = this.exitCode);
      this.exitCode = code;
    };
  }

  private async prompt(text: string): Promise<void> {
    const { session, runs, aborts } = this;
    const { pi, ctx } = session;
    await this.switched;
    do await sleep(1); while (!session.closed && runs.isCompacting());
    if (session.closed) return;
    const [idle, starts] = [ctx.isIdle(), runs.starts];
    const giveUp = (error: string): void => session.dispatch({ type: "run_ended", how: "failed", error });
    if (aborts !== this.aborts) return idle ? session.dispatch({ type: "run_ended", how: "aborted" }) : undefined;
    pi.sendUserMessage([{ type: "text", text }, ...this.images.splice(0)], { deliverAs: "steer" });
    if (!ctx.model || !ctx.modelRegistry.hasConfiguredAuth(ctx.model)) {
      return giveUp("no model is set up, or it has no API key");
    }
    if (!idle) return;
    const watchdog = setInterval(() => {
      if (!session.closed && starts === runs.starts && (runs.isCompacting() || !ctx.isIdle())) return;
      clearInterval(watchdog);
      if (starts === runs.starts) giveUp("Pi did not start the run");
    }, START_TIMEOUT).unref();
  }

  private async useModel({ model: name, thinking }: ModelChoice): Promise<void> {
    const { pi, ctx, closed } = this.session;
    if (closed) return;
    const current = modelOf(this.session).model;
    if (name !== undefined && name !== current) {
      const models = ctx.modelRegistry.getAvailable();
      const model = models.find(({ provider, id }) => `${provider}/${id}` === name) ??
        models.find(({ id }) => id === name);
      if (!model || !await pi.setModel(model)) {
        this.session.fail(`The model ${name} is unknown or has no API key, so ${current} stays in use.`);
      }
    }
    if (thinking !== undefined) pi.setThinkingLevel(thinking as Parameters<Pi["setThinkingLevel"]>[0]);
  }
}
