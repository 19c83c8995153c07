/**
 * The gate: verdicts, the dialog on a block, grants and the stand-down.
 *
 * Invariants: every call gets exactly one verdict. Only the head of the queue has a dialog open. An answer is judged
 * under the mode of the moment at which it comes, and no answer lifts a parent's ceiling.
 */
import { findMode, isWorking } from "../modes/mode.ts";
import {
  adding,
  andThen,
  ask,
  type Event,
  type EventOf,
  type Handlers,
  inform,
  type Output,
  raise,
  reduce,
  type Situation,
  type Step,
  warn,
} from "../reducer.ts";
import { oneLine } from "../util/text.ts";
import type { Block } from "./block.ts";
import { blockDialog } from "./dialog.ts";
import { status, why } from "./explain.ts";
import { allowanceGiven, grantForSession, keepGrant, replayGrants } from "./grants.ts";
import { annotate } from "./notes.ts";
import type { Verdict } from "./rules.ts";
import { type Asked, type GuardState, judge } from "./state.ts";
import { judgeToolCall, strictest } from "./verdict.ts";
import { ITERATION_ENDED, noJail } from "./wording.ts";

export const GUARD = {
  session_started: (state, { setup }) => [{ ...state, lasting: setup.grants ?? [] }, []],
  setup_changed: (state, { setup }) => [{ ...state, lasting: setup.grants ?? [] }, []],
  restored: (state, { entries }) => dismissAll(replayGrants({ ...state, grants: [], standDown: false }, entries)),
  escape_pressed: dismissAll,
  turn_interrupted: dismissAll,
  turn_ended: dismissAll,

  user_typed: standUp,
  loop_requested: standUp,
  build_asked: standUp,
  mode_named: standUp,
  mode_changed: (state, _, situation) => andThen(standUp(state), (next) => lookForJail(next, situation)),
  turn_started: (state, _, situation) => lookForJail(state, situation),

  allowance_given: allowanceGiven,
  grant_revoked: (state, { grant }, { setup }) => keepGrant(state, grant, false, setup),

  tool_called: gate,
  jail_probed: (state, { jail }, situation) =>
    state.unprobed.reduce<Step<GuardState>>(
      (sofar, call) => andThen(sofar, (next) => gate(next, call, situation)),
      lookForJail({ ...state, jail, unprobed: [] }, situation),
    ),
  files_secured(state, { id, secured }, situation) {
    const asked = state.unsecured.find((each) => each.id === id);
    const next = { ...state, unsecured: state.unsecured.filter((each) => each !== asked) };
    return asked ? gate(next, { ...asked, call: { ...asked.call, secured } }, situation) : [state, []];
  },
  block_explained: (state, { id, text }, situation) =>
    state.queue[0]?.id === id ? refuseHead(state, situation, text) : [state, []],
  block_answered: answered,
  queue_moved: (state, _, situation) => askNext(state, situation),
  tool_finished: annotate,

  status_gathered: (state, input, situation) => [state, [inform(status(state, input, situation))]],
  command_classified: (state, input, situation) => [state, [inform(why(state, input, situation))]],
} satisfies Handlers<GuardState>;

/** Judges tool calls, asks the user about blocks, and annotates results. */
export function stepGuard(state: GuardState, event: Event, situation: Situation): Step<GuardState> {
  return reduce<GuardState>(GUARD, state, event, situation);
}

function standUp(state: GuardState): Step<GuardState> {
  return [{ ...state, standDown: false }, []];
}

/** A mode that counts on a jail says once that there is none, and as early as it can. */
function lookForJail(state: GuardState, { mode }: Situation): Step<GuardState> {
  if (mode.bash_policy !== "contained" || state.toldOfNoJail) return [state, []];
  if (!state.jail) return [state, [{ type: "probe_jail" }]];
  return state.jail.kind === "none"
    ? [{ ...state, toldOfNoJail: true }, [warn(noJail(mode.mode, state.jail.why))]]
    : [state, []];
}

function final(fault: string): Block {
  return { type: "block", reason: fault, fault, appeal: "final" };
}

function dismissAll(state: GuardState): Step<GuardState> {
  // A check outlasts the turn.
  const verdicts = [...state.queue, ...state.unsecured.filter(({ check }) => !check)].map(({ id }): Output => ({
    type: "verdict",
    id,
    verdict: final("The turn has ended."),
  }));
  return [{ ...state, queue: [], unsecured: state.unsecured.filter(({ check }) => check) }, verdicts];
}

/** Whether the user would be asked about a verdict, if there were one to ask. */
function isForUser(verdict: Verdict, { mode }: Situation): verdict is Block & { readonly appeal: "ask" } {
  return verdict.type === "block" && verdict.appeal === "ask" && mode.on_block === "ask";
}

function mayAsk(state: GuardState, verdict: Verdict, situation: Situation): boolean {
  return isForUser(verdict, situation) && situation.setup.hasUI && !state.standDown;
}

function decide(state: GuardState, id: string, verdict: Verdict, { mode }: Situation): Step<GuardState> {
  const refusedChange = verdict.type === "block" && verdict.change === true && !isWorking(mode);
  return [refusedChange ? { ...state, standDown: true } : state, [{ type: "verdict", id, verdict }]];
}

function gate(state: GuardState, { id, call, check }: Asked, situation: Situation): Step<GuardState> {
  const reply = (verdict: Verdict): Step<GuardState> => [state, [{ type: "verdict", id, verdict }]];
  if (situation.iterationEnded && !check && call.tool !== "plan") return reply(final(ITERATION_ENDED));
  const verdict = judge(
    state,
    call,
    { ...situation, mode: findMode(situation.config, check?.mode) ?? situation.mode },
    check && !check.guarded,
  );
  const needsJail = verdict.type === "jail" || (verdict.type === "block" && verdict.appeal === "split");
  if (needsJail && !state.jail) {
    const probe: Output[] = state.unprobed.length === 0 ? [{ type: "probe_jail" }] : [];
    return [{ ...state, unprobed: [...state.unprobed, { id, call, check }] }, probe];
  }
  if ("stakes" in verdict && verdict.stakes) {
    const paths = verdict.stakes.map(({ path }) => path);
    const point = check ? undefined : { moment: "before a command", about: oneLine(call.text ?? call.tool, 80) };
    const next = { ...state, hasSecured: true, unsecured: [...state.unsecured, { id, call, check }] };
    return [next, [{ type: "secure_files", id, paths, point }]];
  }
  if (check) return reply(verdict);
  if (!mayAsk(state, verdict, situation)) {
    return adding(decide(state, id, verdict, situation), ...leftForUser({ id, call }, verdict, situation));
  }
  const queued = { ...state, queue: [...state.queue, { id, call }] };
  return state.queue.length === 0 ? askNext(queued, situation) : [queued, []];
}

/** With no UI no dialog opens, and a loop's report still has to name what would have been asked. */
function leftForUser(asked: Asked, verdict: Verdict, situation: Situation): Output[] {
  if (!situation.looping || situation.setup.hasUI || !isForUser(verdict, situation)) return [];
  return [raise({ type: "dialog_refused", title: blockDialog(asked, verdict, situation).title })];
}

/** Judges the head of the queue afresh, since the last answer may have settled it too. */
function askNext(state: GuardState, situation: Situation): Step<GuardState> {
  const [head, ...rest] = state.queue;
  if (!head) return [state, []];
  const verdict = judge(state, head.call, situation);
  if (verdict.type !== "block" || !mayAsk(state, verdict, situation)) {
    const again = gate({ ...state, queue: rest }, head, situation);
    return andThen(again, (next) => askNext(next, situation));
  }
  return [state, [ask(blockDialog(head, verdict, situation))]];
}

/** `instead` is what the user wants done in the call's place. */
function refuseHead(state: GuardState, situation: Situation, instead = ""): Step<GuardState> {
  const [head, ...queue] = state.queue;
  const verdict = judge(state, head!.call, situation);
  const refusal = verdict.type === "block" ? verdict : final("The user blocked this call.");
  const reason = instead.trim()
    ? `The user blocked this call, and says what to do instead:\n${instead.trim()}`
    : refusal.reason;
  return adding(
    decide({ ...state, queue }, head!.id, { ...refusal, reason }, situation),
    raise({ type: "queue_moved" }),
  );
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
  if (event.choice === "block") return refuseHead(state, situation);
  if (event.choice === "instruct") {
    const signal = { type: "block_explained", id: head.id } as const;
    return [state, [ask({ type: "ask_text", title: "What should the agent do instead?", signal })]];
  }
  if (event.mode !== situation.mode.mode || verdict.type !== "block" || verdict.appeal !== "ask") {
    return [state, [moved]];
  }
  if (event.choice === "switch") return [state, [raise({ type: "mode_named", name: "build" }), moved]];
  if (event.choice === "approve") return [state, [raise({ type: "build_asked", task: "", plan: event.plan }), moved]];
  if (event.choice !== "once") {
    if (!verdict.grant) return [state, [moved]];
    const grant = { ...verdict.grant, mode: event.mode };
    return adding(
      event.choice === "always" ? keepGrant(state, grant, true, situation.setup) : grantForSession(state, grant),
      moved,
    );
  }
  const inherited = situation.setup.ceilings.map((rules) => judgeToolCall(head.call, rules, state.jail));
  return adding(
    decide({ ...state, queue: rest }, head.id, strictest([{ type: "allow" }, ...inherited]), situation),
    moved,
  );
}
