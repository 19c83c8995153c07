/** Looking at a loop's work: its report, `/loop-diff` and `/loop-accept`. */
import { findingsOf, type Outcome } from "../proof/proof.ts";
import { findingLine, proofLines } from "../proof/wording.ts";
import { adding, ask, complain, type EventOf, inform, type Output, type Situation, type Step } from "../reducer.ts";
import { lines, oneLine, someOf } from "../util/text.ts";
import { statusOf } from "./catalogue.ts";
import { openStepsOf, reportPaths } from "./claims.ts";
import { conclude } from "./ending.ts";
import { originOf } from "./loop.ts";
import { closingReport, headline, reportData, writeReport } from "./report.ts";
import { inheritanceOf } from "./standing.ts";
import { findLoop, type LoopState, noSuchLoop } from "./state.ts";

const MOST_DIFF_LINES = 2000;
const DIFF_LINES_PER_FILE = 40;

export function reportGathered(
  state: LoopState,
  { loop: id, files }: EventOf<"report_gathered">,
  situation: Situation,
): Output[] {
  const loop = findLoop(state, id);
  if (!loop?.outcome) return [];
  const own = reportPaths(loop.options, situation.setup);
  const remains = {
    files: files?.filter(({ path }) => !own.includes(path)),
    openSteps: openStepsOf(loop, situation).map((step) => ({ step, text: situation.plan!.steps[step - 1]! })),
  };
  return [
    { type: "print", text: closingReport(loop, loop.outcome, remains) },
    { type: "alert", text: headline(loop, loop.outcome) },
    ...writeReport(loop.options.report, reportData(loop, loop.outcome, remains)),
  ];
}

export function askForDiff(args: string, { lastRun: loop }: Situation): Output {
  if (!loop) return complain("No loop has run, so there is no diff.");
  const snapshots = [loop.snapshot, ...loop.iterations.map(({ snapshot }) => snapshot)];
  const n = args === "" ? undefined : /^\d+$/.test(args) ? Number(args) : 0;
  if (n !== undefined && (n < 1 || n >= snapshots.length)) {
    return complain(
      `Expected an iteration from 1 to ${snapshots.length - 1}, or nothing; found "${oneLine(args, 40)}".`,
    );
  }
  // An iteration that was not kept is no part of the next one's start, or of the loop's result.
  const standing = (before: number): string | undefined =>
    loop.iterations.slice(0, before).findLast(({ snapshot, kept }) => snapshot && (kept || !loop.options.aim))
      ?.snapshot ?? loop.snapshot;
  const [from, to] = n === undefined ? [loop.snapshot, standing(Infinity)] : [standing(n - 1), snapshots[n]];
  if (!from || !to) return complain("There is no snapshot of that, so there is no diff.");
  return { type: "read_diff", from, to, purpose: { type: "show", loop: loop.id, n } };
}

export function askToAccept(state: LoopState, args: string, { looping, lastRun }: Situation): Output {
  const loop = args === ""
    ? state.loops.findLast(({ outcome }) => outcome?.kind === "review") ?? lastRun
    : findLoop(state, Number(args));
  if (looping) return complain("A loop is under way. Wait for its end, or pause it with /loop-stop.");
  if (!loop) return complain(noSuchLoop(state, args));
  if (loop.outcome?.kind !== "review") {
    return complain(`Loop ${loop.id} has no findings to accept: it is ${statusOf(loop, state)}.`);
  }
  const paths = findingsOf(loop.outcome.proofs).flatMap(({ file }) => file ?? []);
  const [from, to] = [
    inheritanceOf(state, loop)?.snapshot ?? originOf(loop),
    loop.iterations.findLast(({ snapshot }) => snapshot)?.snapshot,
  ];
  const purpose = { type: "accept", loop: loop.id, n: loop.iterations.length } as const;
  return from && to
    ? { type: "read_diff", from, to, paths, purpose }
    : complain(`There is no snapshot of loop ${loop.id}.`);
}

export function diffRead(state: LoopState, { purpose, diff }: EventOf<"diff_read">, { setup }: Situation): Output[] {
  const { loop: id, n } = purpose;
  if (purpose.type === "show") {
    const what = n === undefined ? `Loop ${id}` : `Loop ${id}, iteration ${n}`;
    const text = diff === ""
      ? `${what} changed no file.`
      : lines(`${what}:`, ...someOf(diff.trimEnd().split("\n"), MOST_DIFF_LINES));
    return [{ type: "print", text, format: "diff" }];
  }
  const { proofs = [], notes = [] } = findLoop(state, id)?.outcome ?? {};
  const findings = findingsOf(proofs);
  const shown = [...new Set(findings.map(({ file }) => file))].flatMap((file) => {
    const own = diff.split(/^(?=diff --git )/m).find((part) => part.split("\n", 1)[0]!.endsWith(` b/${file}`));
    const hunks = own
      ? someOf(own.slice(Math.max(0, own.indexOf("@@"))).trimEnd().split("\n"), DIFF_LINES_PER_FILE)
      : [];
    return [...findings.filter((each) => each.file === file).map((each) => `! ${findingLine(each)}`), ...hunks, ""];
  });
  const print: Output = {
    type: "print",
    text: lines(`Loop ${id}, to review:`, ...shown, ...notes).trimEnd(),
    format: "diff",
  };
  if (!setup.hasUI) return [print, complain("Nothing was accepted: there is nobody to confirm it.")];
  const doubts = proofs.filter(({ verdict, findings }) => verdict !== "pass" && findings.length === 0);
  const message = lines(...someOf(findings.map(findingLine), 8), ...proofLines(doubts));
  return [
    print,
    ask({
      type: "confirm",
      title: `Accept these findings, and count loop ${id} as done?`,
      message,
      yes: { type: "loop_accepted", loop: id, n: n! },
    }),
  ];
}

export function accepted(
  state: LoopState,
  { loop: id, n }: EventOf<"loop_accepted">,
  situation: Situation,
): Step<LoopState> {
  const loop = findLoop(state, id);
  if (situation.looping || loop?.outcome?.kind !== "review" || loop.iterations.length !== n) {
    return [state, [complain(`Loop ${id} has moved on since that dialog opened. Nothing was accepted.`)]];
  }
  const outcome: Outcome = { ...loop.outcome, kind: "done", reason: "you accepted its findings" };
  return adding(conclude(state, loop, outcome, loop.used, situation), inform(`${headline(loop, outcome)}.`));
}
