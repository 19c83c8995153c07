/** What a typed message does to the mode and the plan. */
import { flagForbids, HELD_BY_FLAG } from "../modes/flag.ts";
import type { Signal } from "../protocol/signal.ts";
import { APPROVE, ask, inform, type Output, raise, type Situation } from "../reducer.ts";
import { oneLine } from "../util/text.ts";
import { questionIn, readApproval, type Reading, readOrder } from "./reader.ts";
import { type ApprovalState, builderOf, isPlanning, latestId } from "./state.ts";

export function letThrough(id: string): Output {
  return { type: "pass_input", id, consumed: false };
}

export function heard(state: ApprovalState, id: string, text: string, situation: Situation): Output[] {
  const { mode, setup, inTurn, working } = situation;
  if (setup.isChild) return [letThrough(id)];
  const planning = isPlanning(state, mode);
  const reading = planning ? readApproval(text) : { type: readOrder(text) ?? "other" } as const;
  const hint = (line: string): Output[] => [inform(line), letThrough(id)];
  const answered = state.replies.length > 0 || state.submitted;

  if (reading.type === "other") return [letThrough(id)];
  if (reading.type === "plan") {
    return [raise({ type: "mode_named", name: "plan" }), raise({ type: "text_ready", id, text })];
  }
  if (reading.type === "near_miss") {
    return answered ? hint('Still planning. To approve, send just "go", or /build.') : [letThrough(id)];
  }
  if (flagForbids(situation, working)) return hint(HELD_BY_FLAG);
  if (inTurn && planning) return hint('Still planning: the agent has not finished. Read its answer, then say "go".');
  if (reading.type === "approval" || reading.type === "rider") {
    if (!answered) {
      return state.plan?.status === "pending"
        ? hint('Still planning. To approve the earlier plan, say "build".')
        : [letThrough(id)];
    }
    const doubt = doubtAbout(reading, state);
    if (doubt && !setup.hasUI) return hint('Still planning: that is no plain approval. To approve, say "build".');
    if (doubt) {
      const answer = (approved: boolean): Signal => ({
        type: "approval_answered",
        id,
        approved,
        plan: latestId(state),
      });
      const title = `${APPROVE} in ${builderOf(situation).mode} mode${
        reading.type === "rider" ? ", with your note" : ""
      }?`;
      return [ask({ type: "confirm", title, message: doubt, yes: answer(true), no: answer(false) })];
    }
  }
  return [raise({ type: "build_asked", task: "", typed: true }), letThrough(id)];
}

/** Why the user is asked before these words approve, if they are. */
function doubtAbout(
  reading: Extract<Reading, { type: "approval" | "rider" }>,
  { submitted, replies }: ApprovalState,
): string | undefined {
  if (reading.type === "rider") return `The note: ${oneLine(reading.note, 400)}\nChoose No to keep planning.`;
  const question = submitted ? "none" : questionIn(replies.at(-1)!);
  const mayBeAnswer = reading.strength === "yes"
    ? question !== "none"
    : reading.strength === "go" && question === "other";
  return mayBeAnswer ? "The agent asked a question. Choose No if you were only answering it." : undefined;
}
