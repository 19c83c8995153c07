/**
 * The plan, its approval and its progress.
 *
 * Invariants: only the user's events approve. What is approved is the text that the user last saw or edited, so words
 * typed while the agent runs approve nothing. A call or an edit that is refused leaves the plan as it was.
 */
import type { Entry } from "../protocol/entry.ts";
import {
  adding,
  andThen,
  complain,
  type Event,
  type EventOf,
  type Handlers,
  inform,
  raise,
  reduce,
  type Situation,
  type Step,
} from "../reducer.ts";
import { approvalPoint } from "../rewind/timeline.ts";
import { shortPath } from "../util/path.ts";
import { buildReport } from "./report.ts";
import { editPlan, reviewPlan, STALE } from "./review.ts";
import {
  type ApprovalState,
  INITIAL_APPROVAL,
  isPlanning,
  latestId,
  MAX_REPLIES,
  planAtHand,
  prosePlan,
  record,
  recordPlan,
  replayApproval,
} from "./state.ts";
import { planTool } from "./tool.ts";
import { heard, letThrough } from "./words.ts";

export const APPROVAL = {
  restored(_, { entries, replies, submitted }, { mode }) {
    const state = replayApproval({ ...INITIAL_APPROVAL, submitted }, entries);
    return [{ ...state, replies: isPlanning(state, mode) ? replies.slice(-MAX_REPLIES) : [] }, []];
  },
  mode_changed: (state) => [{ ...state, replies: [], saying: "", submitted: false, planIsOld: true }, []],
  tool_finished: recordDocuments,
  own_tool_called: (state, { id, tool, input }, situation) =>
    tool === "plan" ? planTool(state, id, input, situation) : [state, []],

  words_read: (state, { id, text }, situation) => [state, heard(state, id, text, situation)],
  approval_answered: (
    state,
    { id, approved, plan },
  ) => [state, [...approved ? [raise({ type: "build_asked", task: "", typed: true, plan })] : [], letThrough(id)]],
  plan_approved: approve,

  turn_started: (state) => [{ ...state, submitted: false, saying: "" }, []],
  reply_received: (state, { text }, { mode }) => [isPlanning(state, mode) ? { ...state, saying: text } : state, []],
  turn_ended(state, { how }, { mode, looping }) {
    const { plan, saying, replies } = state;
    const answered = how === "finished" && saying.trim() !== "";
    const next = { ...state, saying: "", replies: answered ? [...replies, saying].slice(-MAX_REPLIES) : replies };
    if (!state.reportDue || plan?.status !== "approved" || looping || how !== "finished" || isPlanning(state, mode)) {
      return [next, []];
    }
    return [{ ...next, reportDue: false }, [{ type: "compare_build", plan: plan.id, snapshot: plan.baseline }]];
  },
  plan_proved: (
    state,
    { plan },
  ) => [
    state.plan?.id === plan && state.plan.status === "approved" ? { ...state, reportDue: true, proved: true } : state,
    [],
  ],
  snapshot_taken: (state, { occasion, tree: { snapshot } }) =>
    occasion.type === "approval" && occasion.plan === latestId(state) && snapshot
      ? record(state, { type: "plan_baseline", id: occasion.plan, snapshot })
      : [state, []],
  build_compared(state, { plan: id, changes }, { setup }) {
    const { plan } = state;
    if (plan?.id !== id) return [state, []];
    // Steps read out of prose were never promised to be ticked.
    const finished = state.proved || plan.ticked.length >= plan.steps.length || plan.source === "prose";
    const text = buildReport(plan, changes, setup);
    if (!finished) {
      return [state, [{ type: "print", text: `${text}\nThe plan stays open; /plan-review can discard it.` }]];
    }
    return adding(record({ ...state, proved: false }, { type: "plan_status", id, status: "closed" }), {
      type: "print",
      text,
    });
  },

  plan_review_opened: (state, _, situation) => [state, [reviewPlan(state, false, situation)]],
  plan_edit_opened: (state, _, situation) => [state, [reviewPlan(state, true, situation)]],
  plan_edited: editPlan,
  plan_discarded(state, { plan: id }) {
    if (id !== latestId(state)) return [state, [complain(STALE)]];
    const closed = record({ ...state, replies: [] }, { type: "plan_status", id, status: "closed" });
    return adding(closed, inform("The plan is discarded."));
  },
  plan_save_asked(state, { path }) {
    const text = (planAtHand(state) ?? state.plan)?.text;
    if (text === undefined) return [state, [complain("There is no plan to save.")]];
    return [state, [{ type: "save_file", path: path || "PLAN.md", text: `${text}\n`, overwrite: false }]];
  },
} satisfies Handlers<ApprovalState>;

/** Reads the user's words, and keeps the plan. */
export function stepApproval(state: ApprovalState, event: Event, situation: Situation): Step<ApprovalState> {
  return reduce<ApprovalState>(APPROVAL, state, event, situation);
}

function recordDocuments(
  state: ApprovalState,
  { call, failed }: EventOf<"tool_finished">,
  { mode, setup }: Situation,
): Step<ApprovalState> {
  if (mode.role !== "designing" || failed) return [state, []];
  const written = call.paths ??
    call.command?.parts.flatMap((part) => part.effect === "write" ? part.targets ?? [] : []) ?? [];
  const paths = written.filter(({ kind }) => kind === "file").map(({ path }) => shortPath(path, setup.cwd));
  const news = paths.filter((path) => path !== state.documents.at(-1));
  return record(state, ...news.map((path): Entry => ({ type: "document", path })));
}

function approve(state: ApprovalState): Step<ApprovalState> {
  const prose = prosePlan(state);
  return andThen(prose ? recordPlan(state, prose, "prose") : [state, []], (next) => {
    const { plan } = next;
    if (plan?.status !== "pending") return [{ ...next, reportDue: plan?.status === "approved" }, []];
    const approved = record({ ...next, reportDue: true }, { type: "plan_status", id: plan.id, status: "approved" });
    return adding(approved, {
      type: "take_snapshot",
      occasion: { type: "approval", plan: plan.id },
      point: approvalPoint(plan.goal),
    });
  });
}
