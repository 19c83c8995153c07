/** Pi's agent, as the runtime's port. */
import { setTimeout as sleep } from "node:timers/promises";
import type { ModelChoice, ToolCall } from "../../mod.ts";
import type { AgentPort } from "../runtime/mod.ts";
import { asPiRuns } from "./settings.ts";
import { childrenAreGated, copyAgents, lookForSubagents } from "./subagents.ts";
import type { PiSession } from "./turns.ts";
import { type Content, type Context, type Pi, textOf, usedBy } from "./types.ts";
import { askModel, toolPaths } from "./versions.ts";

/** Pi only logs a prompt that it could not start, so the wait for its turn has an end. */
const START_TIMEOUT = 30_000;
/** These only reach other tools, and those calls come through the gate. */
const RELAYS = ["codemode", "tool_search"];

export class Agent implements AgentPort {
  /** What came with a message that the core took for itself. It goes with the next prompt. */
  attached: Content = [];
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
    pi.sendUserMessage([{ type: "text", text }, ...this.attached], { deliverAs: "steer" });
    // A loop that starts each iteration afresh would lose it otherwise.
    if (!runtime.state.loops.run?.options.fresh) this.attached = [];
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
    const { pi, runtime } = this.session;
    if (runtime.closed) return;
    const current = this.model().model;
    this.switching = true;
    try {
      const model = this.find(name);
      const isSet = name === undefined || name === current || (model && await pi.setModel(model));
      if (thinking !== undefined) pi.setThinkingLevel(thinking as Parameters<Pi["setThinkingLevel"]>[0]);
      if (!isSet) throw new Error(`The model ${name} is unknown or has no API key, so ${current} stays in use.`);
    } finally {
      // Pi tells of the change a moment later.
      await sleep(0);
      this.switching = false;
    }
  }

  async complete(
    { system, prompt, model: name }: { system: string; prompt: string; model?: string },
    signal: AbortSignal,
  ): Promise<{ text: string; tokens: number; cost: number }> {
    const { ctx } = this.session;
    const model = name === undefined ? ctx.model : this.find(name);
    if (!model) throw new Error(`the model ${name} is unknown or has no API key`);
    const context = {
      systemPrompt: system,
      messages: [{ role: "user" as const, content: prompt, timestamp: Date.now() }],
    };
    const { content, usage, stopReason, errorMessage } = await askModel(ctx.modelRegistry, model, context, signal);
    if (stopReason === "error" || stopReason === "aborted") throw new Error(errorMessage ?? stopReason);
    return { text: textOf(content), ...usedBy(usage) };
  }

  wrapCommand(command: string): string {
    return asPiRuns(this.session.ctx, command);
  }

  describeTool(tool: string): Pick<ToolCall, "readOnly" | "childrenGated"> {
    const { pi } = this.session;
    const readOnly = RELAYS.includes(tool) ||
      pi.getAllTools().find(({ name }) => name === tool)?.annotations?.readOnlyHint;
    return { readOnly, childrenGated: tool === "subagent" && childrenAreGated(pi) };
  }

  resolvePaths(given: string): string[] {
    return toolPaths(this.session.ctx.cwd, given);
  }

  findSubagents(): { obstacle?: string; missing: string[] } {
    return lookForSubagents(this.session.pi);
  }

  copyAgents(names: readonly string[]): string {
    return copyAgents(names);
  }

  private find(name: string | undefined): Context["model"] {
    const models = this.session.ctx.modelRegistry.getAvailable();
    return models.find(({ provider, id }) => `${provider}/${id}` === name) ?? models.find(({ id }) => id === name);
  }
}
