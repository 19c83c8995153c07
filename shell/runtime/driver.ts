/** One session's state and its one queue of inputs. Everything else in the runtime goes through here to reach the core. */
import { BUILTIN_CONFIG } from "../../core/modes/builtin.ts";
import type { Effect, Reply } from "../../core/protocol/effect.ts";
import type { Input } from "../../core/protocol/input.ts";
import type { Setup } from "../../core/session/setup.ts";
import { initialState, isAtRest, type State } from "../../core/state.ts";
import { step } from "../../core/step.ts";
import { printable } from "../../core/util/text.ts";
import { messageOf } from "./disk.ts";
import type { Host } from "./ports.ts";

export class Driver {
  state: State = initialState(BUILTIN_CONFIG);
  /** A host's objects may throw once the session has ended, so nothing is performed after that. */
  closed = false;
  private readonly queue: Input[] = [];
  private readonly waiting = new Map<string, { resolve(reply: Reply): void; reject(error: Error): void }>();
  private readonly work = new Set<Promise<unknown>>();
  private readonly wake: (() => void)[] = [];
  private ids = 0;

  constructor(readonly host: Host, private readonly perform: (effect: Effect) => void | Promise<unknown>) {}

  get setup(): Setup {
    return this.state.session.setup;
  }

  send(input: Input): void {
    // An effect may send at once. Its input waits until the step that caused it is complete.
    if (this.closed || this.queue.push(input) > 1) return;
    try {
      for (const next of this.queue) {
        const [state, effects] = step(this.state, { ...next, now: Date.now() });
        this.state = state;
        for (const effect of effects) this.start(effect);
      }
    } finally {
      this.queue.length = 0;
      for (const wake of this.wake.splice(0)) wake();
    }
  }

  /** Sends an input that gets a reply, and waits for it. */
  ask<Type extends Reply["type"]>(_reply: Type, input: (id: string) => Input): Promise<Extract<Reply, { type: Type }>> {
    if (this.closed) return Promise.reject(new Error("The session has ended."));
    const id = String(++this.ids);
    return new Promise((resolve, reject) => {
      this.waiting.set(id, { resolve: resolve as (reply: Reply) => void, reject });
      this.send(input(id));
    });
  }

  /** Gives a reply, or an error, to whoever waits for it. */
  settle(id: string, reply: Reply | Error): void {
    const waiter = this.waiting.get(id);
    this.waiting.delete(id);
    if (reply instanceof Error) waiter?.reject(reply);
    else waiter?.resolve(reply);
  }

  /** Resolves when no effect is under way, other than dialogs, checks and snapshots. */
  async idle(): Promise<void> {
    while (this.work.size > 0) await Promise.all(this.work);
  }

  /** Resolves when the agent rests and no loop is under way. */
  async atRest(): Promise<void> {
    while (!this.closed && (this.work.size > 0 || !isAtRest(this.state))) {
      await (this.work.size > 0 ? this.idle() : new Promise<void>((resolve) => this.wake.push(resolve)));
    }
  }

  /** Tells the user how an effect went. */
  tell(text: string, level: "info" | "warning" | "error" = "info"): void {
    if (!this.closed) this.host.ui.notify(printable(text), level);
  }

  fail(error: unknown): void {
    this.tell(messageOf(error), "error");
  }

  private start(effect: Effect): void {
    try {
      const result = this.perform(effect);
      if (!result) return;
      const tracked: Promise<unknown> = result.catch((error) => this.fail(error)).finally(() =>
        this.work.delete(tracked)
      );
      this.work.add(tracked);
    } catch (error) {
      this.fail(error);
    }
  }
}
