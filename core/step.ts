/**
 * The one reducer, which only composes the others.
 *
 * Priority: the session goes first and modes next, so that the rest see the turn and the mode that the event leaves in
 * force. Loops go before approval, so that a build is reported only once its loop has ended. The couplings come last.
 * Each signal that is raised on the way is handled in full, in order, before the next.
 */
import { APPROVAL } from "./approval/reducer.ts";
import { couple, type COUPLINGS } from "./couplings.ts";
import { DIALOGS } from "./dialogs/reducer.ts";
import { GUARD } from "./guard/reducer.ts";
import { LOOPS } from "./loop/reducer.ts";
import { MODES } from "./modes/reducer.ts";
import { CONTEXT } from "./notices/reducer.ts";
import type { Effect } from "./protocol/effect.ts";
import { faultOfInput, type Input } from "./protocol/input.ts";
import { type Event, type Handlers, type Output, reduce, type Step } from "./reducer.ts";
import { REWIND } from "./rewind/reducer.ts";
import { SESSION } from "./session/reducer.ts";
import { derivedEffects, handOver, situationOf, type State } from "./state.ts";

const REDUCERS = {
  session: SESSION,
  modes: MODES,
  guard: GUARD,
  dialogs: DIALOGS,
  loops: LOOPS,
  rewind: REWIND,
  approval: APPROVAL,
  context: CONTEXT,
} satisfies { readonly [Key in Exclude<keyof State, "now">]: Handlers<State[Key]> };

type Slice = keyof typeof REDUCERS;
type Handled = { [Key in Slice]: keyof (typeof REDUCERS)[Key] }[Slice] | keyof typeof COUPLINGS;

/**
 * Takes one input, and returns the next state with the effects to perform, in order. Pure and total.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { BUILTIN_CONFIG, initialState, step } from "@pi-gearbox/core";
 *
 * const [planning] = step(initialState(BUILTIN_CONFIG), { type: "user_typed", id: "1", text: "plan: add login" });
 * const call = { tool: "write", paths: [{ path: "/src/login.ts", kind: "file" }] } as const;
 * const [, [reply]] = step(planning, { type: "tool_called", id: "2", call });
 * assert.equal(reply?.type === "verdict" && reply.verdict.type, "block");
 * ```
 */
export function step(state: State, input: Input): [State, Effect[]] {
  const [next, outputs] = trace(state, input);
  return [next, outputs.filter((output) => output.type !== "raise")];
}

/** A step, with its signals left in among the effects. */
export function trace(before: State, input: Input): Step<State> {
  const text = faultOfInput(input);
  if (text) return [before, [{ type: "mistake", text, input: "id" in input ? input.id : undefined }]];
  const outputs: Output[] = [];
  const state = handle({ ...before, now: Math.max(before.now, input.now ?? 0) }, input, outputs);
  return [state, [
    ...handOver(before, state),
    ...outputs,
    ...derivedEffects(input.type === "session_started" ? undefined : before, state),
  ]];
}

function handle(before: State, event: Event, done: Output[]): State {
  // This line fails the type check if some input or signal is in no table.
  const type: Handled = event.type;
  let state = before;
  const outputs: Output[] = [];
  for (const key of Object.keys(REDUCERS) as Slice[]) {
    if (!(type in REDUCERS[key])) continue;
    const [slice, more] = reduce(REDUCERS[key] as Handlers<State[Slice]>, state[key], event, situationOf(state));
    state = { ...state, [key]: slice };
    outputs.push(...more);
  }
  for (const output of [...outputs, ...couple(state, event)]) {
    done.push(output);
    if (output.type === "raise") state = handle(state, output.signal, done);
  }
  return state;
}
