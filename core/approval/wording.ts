/** How a plan is put to the user, to the model and to a loop. */
import type { Blueprint } from "../loop/loop.ts";
import { VERBATIM } from "../markdown/commands.ts";
import { isWorking } from "../modes/mode.ts";
import type { Notices } from "../notices/notice.ts";
import type { EventOf, Situation } from "../reducer.ts";
import { shortPath } from "../util/path.ts";
import { counted, digest, fenced, lines, listed, oneLine } from "../util/text.ts";
import { digestOf, type Plan } from "./plan.ts";
import { type ApprovalState, builderOf, isPending, isPlanning, openPlan } from "./state.ts";

export const BUILD_PROMPT = "Build the approved plan.";
export const STALE = "The plan has changed since that dialog opened. Look at the new one first: /plan-review.";
export const STILL_RUNNING = "The agent is still running. Review the plan when it has finished, or press Esc.";

/** A step or a goal on one line, where Markdown is not drawn. */
export function brief(text: string, width: number): string {
  return oneLine(text.replace(/(?<![\w/`])\*\*([^\s*/][^*]*)\*\*/g, "$1"), width);
}

function commandList(commands: readonly string[]): string {
  return listed(commands.map((command) => `\`${oneLine(command, 100)}\``), 10);
}

/** What was found in Markdown that somebody else wrote. */
export function foundIn({ steps, tests }: Plan): string {
  return `${counted(steps.length, "step")} and ${
    tests.length > 0 ? `the ${tests.length > 1 ? "tests" : "test"} ${commandList(tests)}` : "no test to run"
  }`;
}

export function passedOverIn({ passedOver = [] }: Plan): string | undefined {
  if (passedOver.length === 0) return undefined;
  return `Named among the plan's tests, but not run: ${commandList(passedOver)}.`;
}

/** Tells of the commands that will not be run as tests, while the plan can still be changed. */
export function passedOverAdvice(plan: Plan): string | undefined {
  const said = passedOverIn(plan);
  return said &&
    `${said} To have a command run, put it alone in a code block under "Tests" whose language is \`${VERBATIM}\`.`;
}

export function showPlan(
  { text, changes, mentions }: EventOf<"plan_described">,
  state: ApprovalState,
  situation: Situation,
): string {
  const { mode, setup } = situation;
  const { plan } = state;
  const outdated = changes && plan?.file && plan.file.seen !== digestOf(plan) && shortPath(plan.file.path, setup.cwd);
  const advice = plan && passedOverAdvice(plan);
  const part = (title: string, body: string): string => `\n## ${title}\n${body}`;
  const records = mentions.slice(0, 10).map(({ path, title, file }) =>
    `- \`${oneLine(path, 200)}\`: ${title} (mentions \`${oneLine(file, 100)}\`)`
  );
  const how = `say "${isPlanning(state, mode) ? "go" : "build"}": it will be built in ${
    builderOf(situation).mode
  } mode`;
  return lines(
    text,
    records.length > 0 && part("Decisions that bear on it", lines(...records)),
    changes &&
      part("Changed since the last revision", changes.length > 0 ? fenced(lines(...changes)) : "Nothing in its lists."),
    plan && plan.source !== "agent" && `\nThe plan has ${foundIn(plan)}.`,
    advice && `\n${advice}`,
    outdated && `\n\`${oneLine(outdated, 200)}\` still has the earlier plan. /plan-save writes this one there.`,
    isPending(state) && `\nTo approve, ${how}. Or /build --loop, or /plan-review.`,
  );
}

export function commentsPrompt({ steps }: Plan, comments: Readonly<Record<number, string>>): string {
  const each = Object.entries(comments).map(([n, text]) =>
    `- Step ${n} (${oneLine(steps[Number(n) - 1]!, 80)}): ${text}`
  );
  return lines("My comments on the plan:", ...each, "Revise it, and submit it again.");
}

export function planNotices(
  state: ApprovalState,
  { mode, inTurn }: Situation,
  designing: boolean,
): Notices {
  const plan = openPlan(state);
  const { records = "", failure } = state;
  const text =
    `[Decisions] The project has these decision records. Read those that bear on the task, and keep to them:\n${records}`;
  const documents = records !== "" && (mode.role === "planning" || designing)
    ? { key: digest(records), text }
    : undefined;
  if (!plan) {
    const closed = { key: "closed", text: "[Plan] The earlier plan is finished or discarded.", optional: true };
    return { documents, plan_status: state.plan && closed };
  }
  const intro = plan.source === "user"
    ? "[Plan] The user edited the plan. This text replaces every earlier version:"
    : "[Plan] The current plan:";
  const done = plan.ticked.length > 0 && `\nSteps done so far: ${plan.ticked.join(", ")}.`;
  const status = plan.status === "pending"
    ? "[Plan] The plan awaits the user's approval. Do not build it before then."
    : lines(
      "[Plan] The user has approved the plan. Build it as written, and tell them if you must depart from it.",
      plan.steps.length > 0 && 'As you finish each step, call plan {action: "step", step: n}.',
      plan.file && `Its file, ${plan.file.path}, is ticked for you. Do not edit it.`,
      plan.steps.length > 0 && plan.source !== "agent" &&
        lines("Its steps, by number:", ...plan.steps.map((step, i) => `${i + 1}. ${oneLine(step, 50)}`)),
      failure && lines("When you last stopped, the plan's tests were run, with this result:", fenced(failure.text)),
    );
  // These are reasons to say it again: a mode that could build what is not approved, and a test that has failed.
  const news = plan.status === "pending" && isWorking(mode) ? ["still"] : failure ? [digest(failure.text)] : [];
  const justWritten = inTurn && plan.source === "agent" && state.submitted;
  return {
    documents,
    plan: { key: String(plan.id), text: lines(intro, "", plan.text, done), known: justWritten },
    plan_ticks: plan.setbacks === undefined ? undefined : {
      key: `${plan.id} ${plan.setbacks}`,
      text: `[Plan] Ticks have been taken back. The steps that count as done now: ${plan.ticked.join(", ") || "none"}.`,
    },
    plan_status: {
      key: [plan.id, plan.status, ...news].join(" "),
      text: status,
      known: justWritten && plan.status === "pending",
    },
  };
}

/** At most a few lines, around the first step that is open. */
export function planWidget(state: ApprovalState): string[] {
  const plan = openPlan(state);
  if (plan?.status !== "approved" || plan.steps.length === 0) return [];
  if (state.checking) return [`Plan ${plan.ticked.length}/${plan.steps.length}: running its tests · Esc stops them`];
  const next = plan.steps.findIndex((_, i) => !plan.ticked.includes(i + 1));
  const first = Math.max(0, Math.min(next - 1, plan.steps.length - 5));
  const steps = plan.steps.slice(first, first + 5).map((step, i) => {
    const n = first + i + 1;
    return `  ${plan.ticked.includes(n) ? "✓" : n === next + 1 ? "▸" : "·"} ${n}. ${brief(step, 200)}`;
  });
  return [`Plan ${plan.ticked.length}/${plan.steps.length}: ${brief(plan.goal, 200)}`, ...steps];
}

export function blueprintOf(plan: Plan, task: string): Blueprint {
  return {
    objective: plan.goal,
    stateModel: "Which steps of the plan are done, and which checks still fail.",
    iterationPrompt: `Work through the open steps of the approved plan, in order.${task && ` The user adds: ${task}`}`,
    verification: plan.tests,
    criteria: [],
    reflectionCadence: "Whenever a check fails twice in the same way, read the plan's risks and question the approach.",
    stopRules: ["The plan turns out to be wrong, or needs a decision of the user's."],
    nextPrompt: BUILD_PROMPT,
  };
}
