/** What all reducers have in common. */
import type { Progress } from "./approval/plan.ts";
import type { Loop } from "./loop/loop.ts";
import type { Config, Mode } from "./modes/mode.ts";
import type { Effect } from "./protocol/effect.ts";
import type { Entry } from "./protocol/entry.ts";
import type { Input } from "./protocol/input.ts";
import type { Dialog, Signal } from "./protocol/signal.ts";
import type { Setup } from "./session/setup.ts";

/** What a reducer is shown: an input from the host, or a signal from another reducer. */
export type Event = Input | Signal;

export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

/** What a reducer asks for: an effect for the host, or a signal for the other reducers. */
export type Output = Effect | { readonly type: "raise"; readonly signal: Signal };

/** A reducer's answer. */
export type Step<S> = readonly [state: S, outputs: readonly Output[]];

/** All that a reducer may know of the others. */
export type Situation = {
  readonly now: number;
  readonly setup: Setup;
  readonly config: Config;
  readonly mode: Mode;
  /** The mode that "build" goes to. */
  readonly working: Mode;
  /** The agent is in a turn, or has been sent a prompt. */
  readonly inTurn: boolean;
  /** A loop is under way. */
  readonly looping: boolean;
  /** The agent has ended an iteration, so it may change nothing until the next begins. */
  readonly iterationEnded: boolean;
  /** A loop has been stopped in mid-turn, and the turn has yet to end. */
  readonly stopping: boolean;
  /** The loop that was last started. */
  readonly lastRun?: Loop;
  /** The approved plan that is being built, and how many of its steps are open if the loop under way builds it. */
  readonly plan?: Progress;
  readonly openSteps: number;
  /** In a mode that limits writes, a plan awaits approval. This is the id that a dialog about it must carry. */
  readonly pendingPlan?: number;
  /** Why no loop could start now. */
  readonly noLoop?: string;
};

/** A reducer, as a table by the type of event. `step.ts` makes the compiler prove that no event is in no table. */
export type Handlers<S> = {
  readonly [Type in Event["type"]]?: (state: S, event: EventOf<Type>, situation: Situation) => Step<S>;
};

export function reduce<S>(handlers: Handlers<S>, state: S, event: Event, situation: Situation): Step<S> {
  const handler = handlers[event.type] as ((state: S, event: Event, situation: Situation) => Step<S>) | undefined;
  return handler?.(state, event, situation) ?? [state, []];
}

export function raise(signal: Signal): Output {
  return { type: "raise", signal };
}

export function ask(dialog: Dialog): Output {
  return raise({ type: "dialog_needed", dialog });
}

export function prompt(text: string): Output {
  return raise({ type: "prompt_ready", text });
}

export function mistake(text: string): Effect {
  return { type: "mistake", text };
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

/** What every dialog that would leave a pending plan behind offers. */
export const APPROVE = "Approve the plan and build";
