/** What a host calls. */
import type { Usage } from "../../core/loop/loop.ts";
import { cutFrom } from "../../core/notices/reducer.ts";
import type { Reply } from "../../core/protocol/effect.ts";
import type { Input, MessageRef } from "../../core/protocol/input.ts";
import { tidyInput, TOOLS } from "../../core/protocol/tools.ts";
import type { State } from "../../core/state.ts";
import type { Driver } from "./driver.ts";
import { Gate } from "./gate.ts";
import { Performer } from "./performers.ts";
import type { Admission, Host } from "./ports.ts";
import { findSetup } from "./setup.ts";

/** Modes, plans and loops for one session of one host. */
export class Runtime {
  readonly #performer: Performer;
  readonly #driver: Driver;
  readonly #gate: Gate;

  /** Nothing happens until `start`. */
  constructor(host: Host) {
    this.#performer = new Performer(host);
    this.#driver = this.#performer.driver;
    this.#gate = new Gate(this.#performer);
  }

  /** All that the core knows now. */
  get state(): State {
    return this.#driver.state;
  }

  /** Whether the session has ended. */
  get closed(): boolean {
    return this.#driver.closed;
  }

  /** Reads the config, and restores the session from its history. */
  async start(): Promise<void> {
    const { host } = this.#driver;
    const setup = findSetup(host);
    this.send({
      type: "session_started",
      setup,
      read: (await this.#performer.config.read(setup, host.previous ? "replacing" : "always", host.previous))!,
      previous: host.previous,
      history: host.store.history(),
      model: host.agent.model?.() ?? {},
    });
    await this.idle();
  }

  /** Tells of something that needs no reply, such as `turn_started`, `reply_received`, `turn_ended` or `escape_pressed`. */
  send(input: Input): void {
    if (input.type !== "turn_started" && input.type !== "clock_ticked") this.flush();
    if (input.type === "reply_received" || input.type === "usage_reported") this.#performer.children.report(input);
    this.#driver.send(input);
  }

  /** The user typed a message. Resolves to whether the package took it; if not, the host sends it to the model. */
  async typed(text: string): Promise<boolean> {
    await this.#beforeUser();
    const { consumed } = await this.#driver.ask("pass_input", (id) => ({ type: "user_typed", id, text }));
    return consumed;
  }

  /** The user gave one of `COMMANDS`. */
  async command(name: string, args: string): Promise<void> {
    await this.#beforeUser();
    this.#driver.send({ type: "command_given", name, args });
  }

  /**
   * A model request is about to leave. This may take as long as a loop's checks. Resolves to the messages to leave out
   * and the notices to put in, or to nothing if `signal` was aborted meanwhile, in which case the request must not leave.
   */
  async beforeRequest(
    messages: readonly MessageRef[],
    signal?: AbortSignal,
  ): Promise<Extract<Reply, { type: "use_context" }> | undefined> {
    this.#performer.countChildren();
    await this.#driver.ask("pass_request", (id) => ({ type: "request_starting", id }));
    await this.#performer.plansRead();
    return signal?.aborted
      ? undefined
      : this.#driver.ask("use_context", (id) => ({ type: "context_built", id, messages }));
  }

  /** The model called a tool. Says whether the call may run, and for `bash`, which command to run in its place. */
  admit(callId: string, tool: string, input: Readonly<Record<string, unknown>>): Promise<Admission> {
    return this.#gate.admit(callId, tool, input);
  }

  /**
   * An admitted call has ended. Resolves to the notes to put before and after its result. `used` is what the tool says
   * that its own models used. It counts unless child processes have reported by themselves meanwhile. `output` is
   * the text of its result, which shows whether a jail stood in its way. If it holds secrets, `instead` takes its place.
   */
  finished(
    callId: string,
    failed: boolean,
    used?: Omit<Usage, "time">,
    output?: string,
  ): Promise<{ readonly before?: string; readonly after?: string; readonly instead?: string }> {
    return this.#gate.finished(callId, failed, used, output);
  }

  /** Carries out a call of one of `TOOLS`. Such calls must run one after another. */
  async callTool(tool: string, given: unknown): Promise<Extract<Reply, { type: "tool_answer" }>> {
    await this.#performer.snapshotsTaken();
    const input = tidyInput(TOOLS.find(({ name }) => name === tool) ?? { parameters: {} }, given);
    return this.#driver.ask("tool_answer", (id) => ({ type: "own_tool_called", id, tool, input }));
  }

  /** How many of the messages that a compaction would summarise were cut by a fresh start, and must be left out. */
  cutFrom(summarised: readonly MessageRef[], kept: readonly MessageRef[]): number {
    return cutFrom(this.state.context, summarised, kept);
  }

  /** Stores what an approval held back until the user's message was stored. The next input does that too. */
  flush(): void {
    this.#performer.flush();
  }

  /** Resolves when no effect is under way, other than dialogs, checks and snapshots. */
  idle(): Promise<void> {
    return this.#driver.idle();
  }

  /** Resolves when the agent rests and no loop is under way. A process with no UI waits for this before it exits. */
  atRest(): Promise<void> {
    return this.#driver.atRest();
  }

  /** Ends the session, and with it any loop and its checks. */
  async close(): Promise<void> {
    this.send({ type: "session_ending" });
    await Promise.all([this.idle(), this.#gate.sweep()]);
    await this.#performer.close();
  }

  async #beforeUser(): Promise<void> {
    this.flush();
    await this.#performer.plansRead();
    await this.#performer.readPlanFile();
    // The user or the agent may have run `git init` since.
    if (!this.#driver.setup.inGit) this.#driver.send({ type: "setup_changed", setup: findSetup(this.#driver.host) });
  }
}
