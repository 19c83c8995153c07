/**
 * The plan, its approval and its progress.
 *
 * Invariants: only the user's events approve. What is approved is the text that the user last saw or edited, so words
 * typed while the agent runs approve nothing. A call or an edit that is refused leaves the plan as it was.
 */
import type { Event } from "../event.ts";
import { flagForbids, HELD_BY_FLAG } from "../modes/flag.ts";
import { adding, andThen, type Around, complain, inform, type Output, raise, type Step } from "../reducer.ts";
import { questionIn, readApproval, readOrder } from "./reader.ts";
import { buildReport } from "./report.ts";
import { editPlan, reviewPlan } from "./review.ts";
import {
  type ApprovalState,
  INITIAL_APPROVAL,
  MAX_REPLIES,
  planAtHand,
  prosePlan,
  record,
  replayApproval,
} from "./state.ts";
import { planTool } from "./tool.ts";

/** Reads the user's words, and keeps the plan. */
export function stepApproval(state: ApprovalState, event: Event, around: Around): Step<ApprovalState> {
  const { plan } = state;
  const planning = around.mode.mode === "plan";
  switch (event.type) {
    case "restored": {
      const replies = planning ? event.replies.slice(-MAX_REPLIES) : [];
      return [replayApproval({ ...INITIAL_APPROVAL, replies, submitted: event.submitted }, event.entries), []];
    }
    case "mode_changed":
      return [{ ...state, replies: [], saying: "", submitted: false, planIsOld: true }, []];
    case "document_written":
      return state.documents.at(-1) === event.path
        ? [state, []]
        : record(state, { type: "document", path: event.path });
    case "own_tool_called":
      return event.tool === "plan" ? planTool(state, event.id, event.input, around) : [state, []];

    case "words_read":
      return [state, heard(state, event.id, event.text, around)];
    case "approval_answered":
      return [state, [
        ...event.approved ? [raise({ type: "build_asked", task: "", typed: true })] : [],
        pass(event.id),
      ]];
    case "plan_approved":
      return approve(state);

    case "run_started":
      return [{ ...state, submitted: false, saying: "" }, []];
    case "reply_received":
      return [planning ? { ...state, saying: event.text } : state, []];
    case "run_ended": {
      const answered = planning && event.how === "finished" && state.saying.trim() !== "";
      const next = {
        ...state,
        saying: "",
        replies: answered ? [...state.replies, state.saying].slice(-MAX_REPLIES) : state.replies,
      };
      if (!state.reportDue || plan?.status !== "approved" || around.looping || event.how !== "finished" || planning) {
        return [next, []];
      }
      const { revision, baseline: snapshot } = plan;
      return [{ ...next, reportDue: false }, [
        snapshot ? { type: "compare_build", revision, snapshot } : raise({ type: "build_compared", revision }),
      ]];
    }
    case "build_proved":
      return [plan?.status === "approved" ? { ...state, reportDue: true, proved: true } : state, []];
    case "build_recorded": {
      const { snapshot } = event.tree;
      return plan?.revision === event.revision && snapshot
        ? record(state, { type: "plan_baseline", snapshot })
        : [state, []];
    }
    case "build_compared": {
      if (plan?.revision !== event.revision) return [state, []];
      // Steps read out of prose were never promised to be ticked.
      const finished = state.proved || plan.ticked.length >= plan.steps.length || plan.source === "prose";
      const text = buildReport(plan, event.changes, around.host);
      if (!finished) {
        return [state, [{ type: "print", text: `${text}\nThe plan stays open; /plan-review can discard it.` }]];
      }
      return adding(record({ ...state, proved: false }, { type: "plan_status", status: "closed" }), {
        type: "print",
        text,
      });
    }

    case "plan_review_opened":
    case "plan_edit_opened":
      return [state, [reviewPlan(state, event.type === "plan_edit_opened", around)]];
    case "plan_edited":
      return editPlan(state, event.revision, event.text, around);
    case "plan_discarded":
      return adding(
        record({ ...state, replies: [] }, { type: "plan_status", status: "closed" }),
        inform("The plan is discarded."),
      );
    case "plan_save_asked": {
      const text = (planAtHand(state) ?? plan)?.text;
      if (text === undefined) return [state, [complain("There is no plan to save.")]];
      return [state, [{ type: "save_file", path: event.path || "PLAN.md", text: `${text}\n`, overwrite: false }]];
    }
    default:
      return [state, []];
  }
}

function pass(id: string): Output {
  return { type: "pass_input", id, consumed: false };
}

function heard(state: ApprovalState, id: string, text: string, around: Around): Output[] {
  const { mode, host, running, working } = around;
  if (host.isChild) return [pass(id)];
  const planning = mode.mode === "plan";
  const reading = planning ? readApproval(text) : { type: readOrder(text) ?? "other" } as const;
  const hint = (line: string): Output[] => [inform(line), pass(id)];
  const answered = state.replies.length > 0 || state.submitted;

  if (reading.type === "other") return [pass(id)];
  if (reading.type === "plan") {
    return [raise({ type: "mode_named", name: "plan" }), raise({ type: "text_ready", id, text })];
  }
  if (reading.type === "near_miss") {
    return answered ? hint('Still planning. To approve, send just "go", or /build.') : [pass(id)];
  }
  if (flagForbids(around, working)) return hint(HELD_BY_FLAG);
  if (running && planning) return hint('Still planning: the agent has not finished. Read its answer, then say "go".');
  if (reading.type === "approval") {
    if (!answered) {
      return state.plan?.status === "pending"
        ? hint('Still planning. To approve the earlier plan, say "build".')
        : [pass(id)];
    }
    const question = state.submitted ? "none" : questionIn(state.replies.at(-1) ?? "");
    const mayBeAnswer = reading.strength === "yes"
      ? question !== "none"
      : reading.strength === "go" && question === "other";
    if (mayBeAnswer) {
      if (!host.hasUI) return hint('Still planning: that may answer the agent\'s question. To approve, say "build".');
      const answer = (approved: boolean): Event => ({ type: "approval_answered", id, approved });
      const message = "The agent asked a question. Choose No if you were only answering it.";
      return [{
        type: "confirm",
        title: `Approve the plan and build in ${working.mode} mode?`,
        message,
        yes: answer(true),
        no: answer(false),
      }];
    }
  }
  return [raise({ type: "build_asked", task: "", typed: true }), pass(id)];
}

function approve(state: ApprovalState): Step<ApprovalState> {
  const prose = prosePlan(state);
  return andThen(prose ? record(state, { type: "plan", plan: prose, source: "prose" }) : [state, []], (next) => {
    const { plan } = next;
    if (plan?.status !== "pending") return [{ ...next, reportDue: plan?.status === "approved" }, []];
    const approved = record({ ...next, reportDue: true }, { type: "plan_status", status: "approved" });
    return adding(approved, { type: "record_build", revision: plan.revision });
  });
}
