/** What all reducers have in common. */
import type { Effect } from "./effect.ts";
import type { Entry } from "./entry.ts";
import type { Event, Host } from "./event.ts";
import type { Config, Mode } from "./modes/mode.ts";

/** What a reducer asks for: an effect for the shell, or a further event for the other reducers. */
export type Output = Effect | { readonly type: "raise"; readonly event: Event };

/** A reducer's answer. */
export type Step<S> = readonly [state: S, outputs: readonly Output[]];

/** All that a reducer may know of the others. */
export type Around = {
  readonly now: number;
  readonly host: Host;
  readonly config: Config;
  readonly mode: Mode;
  /** The mode that "build" goes to. */
  readonly working: Mode;
  /** The agent is at work, or has been sent a prompt. */
  readonly running: boolean;
  /** A loop is under way. */
  readonly looping: boolean;
  /** The agent has ended an iteration, so it may change nothing until the next begins. */
  readonly sealed: boolean;
};

export function raise(event: Event): Output {
  return { type: "raise", event };
}

export function store(entry: Entry): Effect {
  return { type: "store", entry };
}

export function inform(text: string): Effect {
  return { type: "notify", level: "info", text };
}

export function warn(text: string): Effect {
  return { type: "notify", level: "warning", text };
}

export function complain(text: string): Effect {
  return { type: "notify", level: "error", text };
}

/** The result of one of the package's own tools. */
export function answer(id: string, text: string): Effect {
  return { type: "tool_answer", id, text };
}

export function reject(id: string, text: string): Effect {
  return { type: "tool_answer", id, text, failed: true };
}

/** Goes on from one step with another. */
export function andThen<S>([state, outputs]: Step<S>, next: (state: S) => Step<S>): Step<S> {
  const [after, more] = next(state);
  return [after, [...outputs, ...more]];
}

export function adding<S>([state, outputs]: Step<S>, ...more: readonly Output[]): Step<S> {
  return [state, [...outputs, ...more]];
}
