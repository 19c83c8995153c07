/** Pi's agent, as the runtime's port. */
import { setTimeout as sleep } from "node:timers/promises";
import type { ModelChoice, ToolCall } from "../../mod.ts";
import type { AgentPort } from "../runtime/mod.ts";
import { childrenAreGated, copyAgents, lookForSubagents } from "./subagents.ts";
import type { Pi } from "./types.ts";
import { type PiSession, toolPath } from "./versions.ts";

type Content = Exclude<Parameters<Pi["sendUserMessage"]>[0], string>;

/** Pi only logs a prompt that it could not start, so the wait for its turn has an end. */
const START_TIMEOUT = 30_000;
/** These only reach other tools, and those calls come through the gate. */
const RELAYS = ["codemode", "tool_search"];

export class Agent implements AgentPort {
  /** Images that came with a message which the core took for itself. They go with the next prompt. */
  images: Content = [];
  /** The core is changing the model, so that change is no news to it. */
  switching = false;
  private aborts = 0;

  constructor(private readonly session: PiSession) {}

  async prompt(text: string): Promise<void> {
    const { pi, ctx, runtime, turns } = this.session;
    const { aborts } = this;
    do await sleep(1); while (!runtime.closed && turns.isCompacting());
    if (runtime.closed) return;
    const [idle, starts] = [ctx.isIdle(), turns.starts];
    if (aborts !== this.aborts) return idle ? runtime.send({ type: "turn_ended", how: "aborted" }) : undefined;
    pi.sendUserMessage([{ type: "text", text }, ...this.images.splice(0)], { deliverAs: "steer" });
    if (!ctx.model || !ctx.modelRegistry.hasConfiguredAuth(ctx.model)) {
      throw new Error("no model is set up, or it has no API key");
    }
    if (!idle) return;
    const watchdog = setInterval(() => {
      if (!runtime.closed && starts === turns.starts && (turns.isCompacting() || !ctx.isIdle())) return;
      clearInterval(watchdog);
      if (starts === turns.starts) {
        runtime.send({ type: "turn_ended", how: "failed", error: "Pi did not start the turn" });
      }
    }, START_TIMEOUT).unref();
  }

  abort(): void {
    this.aborts++;
    this.session.turns.cancelled();
    this.session.ctx.abort();
  }

  tools(): string[] {
    return this.session.pi.getActiveTools();
  }

  model(): ModelChoice {
    const { pi, ctx: { model } } = this.session;
    return { model: model && `${model.provider}/${model.id}`, thinking: pi.getThinkingLevel() };
  }

  async useModel({ model: name, thinking }: ModelChoice): Promise<void> {
    const { pi, ctx, runtime } = this.session;
    if (runtime.closed) return;
    const current = this.model().model;
    this.switching = true;
    try {
      const models = ctx.modelRegistry.getAvailable();
      const model = models.find(({ provider, id }) => `${provider}/${id}` === name) ??
        models.find(({ id }) => id === name);
      const isSet = name === undefined || name === current || (model && await pi.setModel(model));
      if (thinking !== undefined) pi.setThinkingLevel(thinking as Parameters<Pi["setThinkingLevel"]>[0]);
      if (!isSet) throw new Error(`The model ${name} is unknown or has no API key, so ${current} stays in use.`);
    } finally {
      // Pi tells of the change a moment later.
      await sleep(0);
      this.switching = false;
    }
  }

  describeTool(tool: string): Pick<ToolCall, "readOnly" | "childrenGated"> {
    const { pi } = this.session;
    const readOnly = RELAYS.includes(tool) ||
      pi.getAllTools().find(({ name }) => name === tool)?.annotations?.readOnlyHint;
    return { readOnly, childrenGated: tool === "subagent" && childrenAreGated(pi) };
  }

  resolvePath(given: string): string {
    return toolPath(this.session.ctx, given);
  }

  findSubagents(): { obstacle?: string; missing: string[] } {
    return lookForSubagents(this.session.pi);
  }

  copyAgents(names: readonly string[]): string {
    return copyAgents(names);
  }
}
