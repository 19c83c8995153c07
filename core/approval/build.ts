/** From the user's "build" to an approved plan, the working mode, and the prompt or the loop that builds. */
import { flagForbids, HELD_BY_FLAG } from "../modes/flag.ts";
import { isWorking } from "../modes/mode.ts";
import { complain, type EventOf, inform, type Output, prompt, raise, type Situation } from "../reducer.ts";
import { STALE } from "./review.ts";
import { type ApprovalState, latestId, planAtHand } from "./state.ts";
import { blueprintOf, BUILD_PROMPT } from "./wording.ts";

/** `noLoop` is why no loop could start now. A loop's checks are vetted after the switch, under the mode that runs them. */
export function startBuild(
  state: ApprovalState,
  signal: EventOf<"build_asked">,
  situation: Situation,
  noLoop: string | undefined,
): Output[] {
  const { task, fresh, loop: options, start, typed } = signal;
  const { mode, working, inTurn } = situation;
  const plan = planAtHand(state);
  const switches = !isWorking(mode);
  const refuse = (reason: string): Output[] => [raise({ type: "loop_refused", reason })];
  if (signal.plan !== undefined && signal.plan !== latestId(state)) return [complain(STALE)];
  if (switches && flagForbids(situation, working)) return refuse(HELD_BY_FLAG);
  if (fresh || options) {
    if (!plan) return refuse("There is no plan to build. Ask for one with /plan <task>.");
    if (inTurn) return refuse("The agent is still running. Wait for its answer, or press Esc.");
    if (options && noLoop) return refuse(noLoop);
  }
  // A plan in prose gets its id when it is approved.
  const isProse = plan !== undefined && plan !== state.plan;
  const pending = isProse || (plan !== undefined && state.plan?.status === "pending");
  const id = latestId(state) + Number(isProse);
  const next: Output[] = options
    ? [
      raise({
        type: "loop_requested",
        request: { kind: "given", blueprint: blueprintOf(plan!, task), options, plan: id },
      }),
    ]
    : task || start
    ? [prompt(task || BUILD_PROMPT)]
    : [];
  const sendsMessage = !options && (typed || next.length > 0);
  const said = `${pending ? "Plan approved. " : ""}Building in ${(switches ? working : mode).mode} mode.`;
  return [
    ...sendsMessage && !inTurn ? [{ type: "defer_storing" } as const] : [],
    raise({ type: "plan_approved" }),
    raise({ type: "mode_named", name: switches ? "build" : mode.mode }),
    ...pending || switches
      ? [inform(pending && !typed && next.length === 0 ? `${said} Send any message to begin.` : said)]
      : [],
    ...fresh ? [raise({ type: "context_cut" })] : [],
    ...next,
  ];
}
