/**
 * The gate: verdicts, the dialog on a block, grants and the stand-down.
 *
 * Invariants: every call gets exactly one verdict. Only the head of the queue has a dialog open. An answer is judged
 * under the mode of the moment at which it comes, and no answer lifts a parent's ceiling.
 */
import { flagForbids, HELD_BY_FLAG } from "../modes/flag.ts";
import { findMode, isWorking } from "../modes/mode.ts";
import type { Entry } from "../protocol/entry.ts";
import type { Signal } from "../protocol/signal.ts";
import {
  adding,
  andThen,
  APPROVE,
  ask,
  complain,
  type Event,
  type EventOf,
  type Handlers,
  inform,
  type Output,
  raise,
  reduce,
  type Situation,
  type Step,
  store,
  warn,
} from "../reducer.ts";
import { clip, lines } from "../util/text.ts";
import { status, why } from "./explain.ts";
import type { Grant, Verdict } from "./rules.ts";
import { type Asked, type GuardState, judge } from "./state.ts";
import { judgeToolCall, strictest } from "./verdict.ts";
import { describeGrant, ITERATION_ENDED, jailNote, standDown, watchReport } from "./wording.ts";

export const GUARD = {
  restored: (state, { entries }) => dismissAll(replay({ ...state, grants: [], standDown: false }, entries)),
  escape_pressed: dismissAll,
  turn_interrupted: dismissAll,
  turn_ended: dismissAll,

  user_typed: standUp,
  loop_requested: standUp,
  build_asked: standUp,
  mode_named: standUp,
  mode_changed: standUp,

  allowance_given(state, signal, situation) {
    if (flagForbids(situation)) return [state, [complain(HELD_BY_FLAG)]];
    const words = signal.words.replace(/^(["'`])(.*)\1$/s, "$2").trim().split(/\s+/).filter(Boolean);
    if (words.length === 0) {
      return [state, [complain("Say what to allow: /mode allow npm test, or /mode allow <tool>.")]];
    }
    const granted = grant({ ...state, standDown: false }, { kind: "words", words });
    return adding(granted, inform(`Allowed for this session: ${words.join(" ")}`));
  },

  tool_called: gate,
  jail_probed: (state, { jail }, situation) =>
    state.unprobed.reduce<Step<GuardState>>(
      (sofar, call) => andThen(sofar, (next) => gate(next, call, situation)),
      [{ ...state, jail, unprobed: [] }, []],
    ),
  block_answered: answered,
  queue_moved: (state, _, situation) => askNext(state, situation),
  tool_finished: finished,

  status_gathered: (state, input, situation) => [state, [inform(status(state, input, situation))]],
  command_classified: (
    state,
    { command, jail },
    situation,
  ) => [state, [inform(why({ ...state, jail }, command, situation))]],
} satisfies Handlers<GuardState>;

/** Judges tool calls, asks the user about blocks, and annotates results. */
export function stepGuard(state: GuardState, event: Event, situation: Situation): Step<GuardState> {
  return reduce<GuardState>(GUARD, state, event, situation);
}

function standUp(state: GuardState): Step<GuardState> {
  return [{ ...state, standDown: false }, []];
}

function replay(state: GuardState, entries: readonly Entry[]): GuardState {
  const added = entries.filter((entry) => entry.type === "grant").map((entry) => entry.grant);
  return { ...state, grants: [...state.grants, ...added] };
}

function grant(state: GuardState, given: Grant): Step<GuardState> {
  const entry: Entry = { type: "grant", grant: given };
  return [replay(state, [entry]), [store(entry)]];
}

function final(fault: string): Verdict {
  return { type: "block", reason: fault, fault, appeal: "final" };
}

function dismissAll(state: GuardState): Step<GuardState> {
  const verdicts = state.queue.map(({ id }): Output => ({
    type: "verdict",
    id,
    verdict: final("The turn has ended."),
  }));
  return [{ ...state, queue: [] }, verdicts];
}

function mayAsk(state: GuardState, verdict: Verdict, { setup, mode }: Situation): boolean {
  return verdict.type === "block" && verdict.appeal === "ask" && setup.hasUI && mode.on_block === "ask" &&
    !state.standDown;
}

function decide(state: GuardState, id: string, verdict: Verdict, { mode }: Situation): Step<GuardState> {
  const refusedChange = verdict.type === "block" && verdict.change === true && !isWorking(mode);
  return [refusedChange ? { ...state, standDown: true } : state, [{ type: "verdict", id, verdict }]];
}

function gate(state: GuardState, { id, call, check }: Asked, situation: Situation): Step<GuardState> {
  const reply = (verdict: Verdict): Step<GuardState> => [state, [{ type: "verdict", id, verdict }]];
  if (check && !check.guarded) return reply({ type: "allow" });
  if (situation.iterationEnded && !check && call.tool !== "plan") return reply(final(ITERATION_ENDED));
  const verdict = judge(state, call, { ...situation, mode: findMode(situation.config, check?.mode) ?? situation.mode });
  const needsJail = verdict.type === "jail" || (verdict.type === "block" && verdict.appeal === "split");
  if (needsJail && !state.jail) {
    const probe: Output[] = state.unprobed.length === 0 ? [{ type: "probe_jail" }] : [];
    return [{ ...state, unprobed: [...state.unprobed, { id, call, check }] }, probe];
  }
  if (check) return reply(verdict);
  if (!mayAsk(state, verdict, situation)) return decide(state, id, verdict, situation);
  const queued = { ...state, queue: [...state.queue, { id, call }] };
  return state.queue.length === 0 ? askNext(queued, situation) : [queued, []];
}

/** Judges the head of the queue afresh, since the last answer may have settled it too. */
function askNext(state: GuardState, situation: Situation): Step<GuardState> {
  const [head, ...rest] = state.queue;
  if (!head) return [state, []];
  const { id, call } = head;
  const verdict = judge(state, call, situation);
  if (verdict.type !== "block" || !mayAsk(state, verdict, situation)) {
    const again = gate({ ...state, queue: rest }, head, situation);
    return andThen(again, (next) => askNext(next, situation));
  }
  const { mode, working, setup, pendingPlan } = situation;
  const pick = (choice: EventOf<"block_answered">["choice"]): Signal => ({
    type: "block_answered",
    id,
    choice,
    mode: mode.mode,
    plan: pendingPlan,
  });
  const choices = [
    { label: "Block", signal: pick("block") },
    { label: "Allow once", signal: pick("once") },
    ...verdict.grant
      ? [{ label: `Allow for this session: ${describeGrant(verdict.grant, setup)}`, signal: pick("session") }]
      : [],
    ...pendingPlan === undefined ? [] : [{ label: APPROVE, signal: pick("approve") }],
    ...working.mode !== mode.mode && !isWorking(mode)
      ? [{
        label: `Switch to ${working.mode} mode${pendingPlan === undefined ? "" : ", with the plan unapproved"}`,
        signal: pick("switch"),
      }]
      : [],
  ];
  const whole = call.text !== undefined && !verdict.fault.includes(call.text) && `\n${clip(call.text, 1500)}`;
  const title = lines(`${mode.mode} mode blocks this: ${verdict.fault}`, whole);
  return [state, [ask({ type: "choose", title, choices, dismissed: pick("block") })]];
}

function answered(
  state: GuardState,
  event: EventOf<"block_answered">,
  situation: Situation,
): Step<GuardState> {
  const [head, ...rest] = state.queue;
  if (head?.id !== event.id) return [state, []];
  const verdict = judge(state, head.call, situation);
  const moved = raise({ type: "queue_moved" });
  if (event.choice === "block") {
    const refusal = verdict.type === "block" ? verdict : final("The user blocked this call.");
    return adding(decide({ ...state, queue: rest }, head.id, refusal, situation), moved);
  }
  if (event.mode !== situation.mode.mode || verdict.type !== "block" || verdict.appeal !== "ask") {
    return [state, [moved]];
  }
  if (event.choice === "switch") return [state, [raise({ type: "mode_named", name: "build" }), moved]];
  if (event.choice === "approve") return [state, [raise({ type: "build_asked", task: "", plan: event.plan }), moved]];
  if (event.choice === "session") {
    return adding(verdict.grant ? grant(state, { ...verdict.grant, mode: event.mode }) : [state, []], moved);
  }
  const inherited = situation.setup.ceilings.map((rules) => judgeToolCall(head.call, rules, state.jail));
  return adding(
    decide({ ...state, queue: rest }, head.id, strictest([{ type: "allow" }, ...inherited]), situation),
    moved,
  );
}

function finished(
  state: GuardState,
  event: EventOf<"tool_finished">,
  situation: Situation,
): Step<GuardState> {
  const { id, failed, jailed, watched } = event;
  const { mode, setup } = situation;
  const report = watched?.strays.length ? watchReport(mode.mode, watched.restore, watched.strays, setup) : undefined;
  const next = report ? { ...state, standDown: true } : state;
  const before = next.standDown && (!failed || report) ? standDown(mode.mode) : undefined;
  const after = jailed ? jailNote(jailed.discarded, failed, mode.jail_network) || undefined : report?.split("\n")[0];
  return [next, [...report ? [warn(report)] : [], { type: "annotate_result", id, before, after }]];
}
