/** One session's state and its one queue of events. Everything else in the shell goes through here to reach the core. */
import { BUILTIN_CONFIG } from "../core/builtin.ts";
import type { Effect, Reply } from "../core/effect.ts";
import type { Event } from "../core/event.ts";
import { initialState, type State } from "../core/state.ts";
import { step } from "../core/step.ts";
import type { Machine } from "./machine/effects.ts";
import type { Context, Pi } from "./pi.ts";

/** Performers by the type of effect. A promise that one returns is work that `drained` waits for. */
export type Performers = {
  [Type in Effect["type"]]?: (effect: Extract<Effect, { type: Type }>) => void | Promise<unknown>;
};

export class Session {
  state: State = initialState(BUILTIN_CONFIG);
  /** Pi's objects throw once the session has ended, so nothing is performed after that. */
  closed = false;
  readonly performers: Performers = {};
  private readonly queue: Event[] = [];
  private readonly waiting = new Map<string, (reply: Reply) => void>();
  private readonly work = new Set<Promise<unknown>>();
  private wake: (() => void)[] = [];
  private ids = 0;
  private loadedMachine: Promise<Machine> | undefined;

  /** `root` is the package's folder. */
  constructor(readonly pi: Pi, readonly ctx: Context, readonly root: string) {}

  dispatch(event: Event): void {
    // An effect may dispatch at once. Its event waits until the step that caused it is complete.
    if (this.closed || this.queue.push(event) > 1) return;
    try {
      for (const next of this.queue) {
        const [state, effects] = step(this.state, { ...next, now: Date.now() });
        this.state = state;
        for (const effect of effects) this.perform(effect);
      }
    } finally {
      this.queue.length = 0;
      for (const wake of this.wake.splice(0)) wake();
    }
  }

  /** What performs every effect that has no performer here. Effects reach it in their order. */
  machine(): Promise<Machine> {
    return this.loadedMachine ??= import("./machine/effects.ts").then(({ Machine }) => new Machine(this));
  }

  /** Resolves when no snapshot is being taken that the agent could get ahead of. */
  async recorded(): Promise<void> {
    await (await this.loadedMachine)?.recording;
  }

  /** Dispatches an event that gets a reply, and waits for it. */
  ask<Type extends Reply["type"]>(_reply: Type, event: (id: string) => Event): Promise<Extract<Reply, { type: Type }>> {
    if (this.closed) return Promise.reject(new Error("The session has ended."));
    const id = String(++this.ids);
    return new Promise((resolve) => {
      this.waiting.set(id, resolve as (reply: Reply) => void);
      this.dispatch(event(id));
    });
  }

  /** Resolves when no effect is under way, other than dialogs and checks. */
  async drained(): Promise<void> {
    while (this.work.size > 0) await Promise.all(this.work);
  }

  /** Resolves when the agent rests and no loop is under way. */
  async atRest(): Promise<void> {
    for (await this.drained(); !this.closed && (this.state.running || this.state.loops.run); await this.drained()) {
      await new Promise<void>((resolve) => this.wake.push(resolve));
    }
  }

  /** Tells the user how an effect went. */
  tell(text: string, level: "info" | "error" = "info"): void {
    if (!this.closed) this.performers.notify?.({ type: "notify", level, text });
  }

  fail(error: unknown): void {
    this.tell(error instanceof Error ? error.message : String(error), "error");
  }

  private perform(effect: Effect): void {
    if ("id" in effect) {
      this.waiting.get(effect.id)?.(effect);
      this.waiting.delete(effect.id);
      return;
    }
    try {
      const performer = this.performers[effect.type] as ((effect: Effect) => void | Promise<unknown>) | undefined;
      const result = performer
        ? performer(effect)
        : this.machine().then((machine) => machine.perform(effect as Parameters<Machine["perform"]>[0]));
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
