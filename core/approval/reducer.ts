/**
 * The plan, its approval and its progress.
 *
 * Invariants: only the user's events approve. What is approved is the text that the user last saw or edited, so words
 * typed while the agent runs approve nothing. A call or an edit that is refused leaves the plan as it was.
 */
import { isWorking } from "../modes/mode.ts";
import type { Entry } from "../protocol/entry.ts";
import {
  adding,
  andThen,
  type Event,
  type EventOf,
  type Handlers,
  type Output,
  raise,
  reduce,
  type Situation,
  type Step,
  warn,
} from "../reducer.ts";
import { shortPath } from "../util/path.ts";
import { digest } from "../util/text.ts";
import { startBuild } from "./build.ts";
import { buildChecked, reportBuild, stopChecking } from "./checked_build.ts";
import { fileRead, planLoaded, planSaved, savePlan } from "./file.ts";
import { noteTicks, rewound, ticksBackTo } from "./going_back.ts";
import { MAX_PLAN_LENGTH } from "./plan.ts";
import { planEdited, reviewChosen, reviewPlan } from "./review.ts";
import {
  type ApprovalState,
  INITIAL_APPROVAL,
  isPending,
  isPlanning,
  latestId,
  MAX_REPLIES,
  openPlan,
  prosePlan,
  proseText,
  record,
  replayApproval,
} from "./state.ts";
import { planDescribed, planTool } from "./tool.ts";
import { heard, letThrough } from "./words.ts";

const UNAPPROVED = 'The plan is not approved, so the agent is told not to build it. Say "build" to approve it.';

export const APPROVAL = {
  restored(_, { entries, replies, submitted }, { mode }) {
    const state = replayApproval({ ...INITIAL_APPROVAL, submitted, isFileUnwatched: true }, entries);
    return readProse({ ...state, replies: isPlanning(state, mode) ? replies.slice(-MAX_REPLIES) : [] });
  },
  mode_changed(state, _, { mode }) {
    const said = isWorking(mode) && isPending(state)
      ? [warn(prosePlan(state) ? "The plan was not approved, and is set aside." : UNAPPROVED)]
      : [];
    return [{ ...state, replies: [], saying: "", submitted: false, planIsOld: true, looped: undefined }, said];
  },
  tool_finished: recordDocuments,
  records_found: (state, { records }) => [{ ...state, records }, []],
  // What the agent has ticked in the file by the end of an iteration belongs to that iteration's snapshot.
  own_tool_called: (state, { id, tool, input }, situation) =>
    tool === "plan"
      ? planTool(state, id, input, situation)
      : [state, tool === "loop_designer" && situation.looping ? rereading(state) : []],
  plan_described: (state, input, situation) => [state, planDescribed(state, input, situation)],

  words_read: (state, { id, text }, situation) => [state, heard(state, id, text, situation)],
  approval_answered: (
    state,
    { id, approved, plan },
  ) => [state, [...approved ? [raise({ type: "build_asked", task: "", typed: true, plan })] : [], letThrough(id)]],
  build_asked: (state, signal, situation) => startBuild(state, signal, situation),
  plan_vetted({ vetting, ...state }, { faults }, situation) {
    if (!vetting) return [state, []];
    if (faults.length === 0) return startBuild(state, vetting, situation, true);
    return [state, [
      raise({ type: "loop_refused", reason: `No loop started, and nothing was approved. ${faults.join(" ")}` }),
    ]];
  },

  turn_started: (state) => stopChecking({ ...state, submitted: false, saying: "", vetting: undefined }),
  loop_requested: stopChecking,
  loop_stopped: stopChecking,
  reply_received: (state, { text }, { mode }) => [isPlanning(state, mode) ? { ...state, saying: text } : state, []],
  turn_ended(state, { how }, situation) {
    const { saying, replies } = state;
    const rested = { ...state, saying: "", wasCutShort: false };
    const reading = rereading(state);
    if (how !== "finished") return [{ ...rested, wasCutShort: true }, reading];
    const answered = saying.trim() === ""
      ? [rested, []] as const
      : readProse({ ...rested, replies: [...replies, saying].slice(-MAX_REPLIES) });
    // The report waits for the file, in which the agent may have ticked steps.
    return reading.length > 0
      ? adding(answered, ...reading)
      : andThen(answered, (next) => reportBuild(next, situation));
  },
  plan_looped(state, { plan, isDone }, situation) {
    if (state.plan?.id !== plan || state.plan.status !== "approved") return [state, []];
    return reportBuild({ ...state, reportDue: true, looped: isDone ? "done" : "not done" }, situation);
  },
  snapshot_taken: (state, { occasion, tree: { snapshot } }) =>
    occasion.type === "approval" && occasion.plan === latestId(state) && snapshot && !state.plan!.baseline
      ? record(state, { type: "plan_baseline", id: occasion.plan, snapshot })
      : [noteTicks(state, snapshot), []],
  checks_finished: (state, { after }) => [noteTicks(state, after.snapshot), []],
  reverted: (state, { tree }) => ticksBackTo(state, tree.snapshot),
  checks_vetted: (state, { undone }) => ticksBackTo(state, undone?.tree.snapshot),
  rewind_finished: rewound,
  build_checked: buildChecked,

  plan_review_opened: (state, _, situation) => [state, [reviewPlan(state, situation)]],
  review_chosen: reviewChosen,
  plan_read(state, { purpose, reading }) {
    // The text's checkboxes may be older than the plan's ticks, so they count only if the user has edited the text.
    if (purpose.type === "edit") {
      return planEdited(state, purpose.plan, purpose.without ? { ...reading, ticked: [] } : reading);
    }
    return [purpose.digest === digest(proseText(state) ?? "") ? { ...state, prose: reading.plan } : state, []];
  },
  plan_save_asked: (state, { path }, { setup }) => [state, [savePlan(state, path, setup.cwd)]],
  plan_saved: planSaved,
  plan_loaded: planLoaded,
  plan_file_read: (state, input, situation) =>
    andThen(
      fileRead(state, input, situation),
      (next) => input.by === "agent" && !next.wasCutShort ? reportBuild(next, situation) : [next, []],
    ),
} satisfies Handlers<ApprovalState>;

/** Reads the user's words, and keeps the plan. */
export function stepApproval(state: ApprovalState, event: Event, situation: Situation): Step<ApprovalState> {
  return reduce<ApprovalState>(APPROVAL, state, event, situation);
}

/** Reads the plan's file after the agent has had it. */
function rereading(state: ApprovalState): Output[] {
  const path = openPlan(state)?.file?.path;
  return path ? [{ type: "read_plan_file", path, by: "agent" }] : [];
}

function readProse(state: ApprovalState): Step<ApprovalState> {
  const text = proseText(state);
  const isRead = text !== undefined && text.length <= MAX_PLAN_LENGTH;
  return [
    { ...state, prose: undefined },
    isRead ? [{ type: "read_plan", text, purpose: { type: "prose", digest: digest(text) } }] : [],
  ];
}

function recordDocuments(
  state: ApprovalState,
  { call, failed }: EventOf<"tool_finished">,
  { mode, setup }: Situation,
): Step<ApprovalState> {
  if (mode.role !== "designing" || failed) return [state, []];
  const written = call.paths ??
    call.command?.parts.flatMap((part) => part.effect === "write" ? part.targets ?? [] : []) ?? [];
  const paths = written.filter(({ kind }) => kind !== "folder").map(({ path }) => path);
  const news = paths.map((path) => shortPath(path, setup.cwd)).filter((path) => path !== state.documents.at(-1));
  const entries = news.map((path): Entry => ({ type: "document", path }));
  return adding(record(state, ...entries), ...news.length > 0 ? [{ type: "remember_documents", paths } as const] : []);
}
