/** What the user is told of a loop when an iteration or a run has ended. */
import { adviceOn } from "../proof/judgement.ts";
import { EXIT_CODES, findingsOf, type Outcome } from "../proof/proof.ts";
import { checkLine, findingLine, OUTCOME_NAMES, proofLines } from "../proof/wording.ts";
import type { Effect } from "../protocol/effect.ts";
import { FAILED } from "../session/exit_code.ts";
import type { ChangedLines } from "../snapshots/snapshot.ts";
import { formatCost, formatTime, formatTokens } from "../util/format.ts";
import { counted, lines, listed, oneLine, someOf } from "../util/text.ts";
import { beats, bestIteration } from "./aim.ts";
import type { CheckResult, Iteration, Loop } from "./loop.ts";

const VERSION = 1;
const MOST_ROWS = 40;
const MOST_FILES = 30;

function scoreOf(results: readonly CheckResult[] | undefined): string {
  return results?.length ? `${results.filter(({ passed }) => passed).length}/${results.length}` : "-";
}

function failingIn(results: readonly CheckResult[] = []): string | undefined {
  const names = results.flatMap(({ failing = [] }) => failing).map((name) => oneLine(name, 60));
  const count = results.reduce((sum, { failed = 0 }) => sum + failed, 0);
  return names.length === 0
    ? undefined
    : `failing: ${names.slice(0, 3).join("; ")}${count > 3 ? ` and ${count - 3} more` : ""}`;
}

function numberCell({ value, kept }: Iteration): string {
  return typeof value === "number" ? `${value}${kept ? " kept" : ""}` : "-";
}

/** One line for a log, on the latest iteration. */
export function iterationLine({ id, iterations }: Loop): string {
  const { status, results, time, tokens, value, progress } = iterations.at(-1)!;
  const parts = [
    status === "none" ? "no checkpoint" : status,
    results!.length > 0 && `${scoreOf(results)} checks pass`,
    typeof value === "number" && `number ${value}`,
    failingIn(results),
    `${formatTime(time)}, ${formatTokens(tokens)} tokens`,
    oneLine(progress, 80),
  ];
  return `Loop ${id}, iteration ${iterations.length}: ${parts.filter(Boolean).join(" · ")}`;
}

export function undoneLine({ files }: Iteration, n: number): string {
  const more = files && files.count > 12 ? ` and ${files.count - 12} more` : "";
  const which = files ? `: ${files.paths.slice(0, 12).map((path) => oneLine(path, 200)).join(", ")}${more}` : "";
  return `Iteration ${n} was not kept, and its files went back${which}. Once the loop has ended, /loop-rewind ${n} restores them.`;
}

/** Each file that was taken back, with its iterations. Those that the agent tried most often come last. */
function undoneRows({ iterations }: Loop): string[] {
  const byFile = new Map<string, string[]>();
  for (const [i, { undone, files }] of iterations.entries()) {
    const unnamed = !files ? ["every changed file"] : files.count > files.paths.length ? ["further files"] : [];
    for (const path of undone ? [...files?.paths ?? [], ...unnamed] : []) {
      byFile.set(path, [...byFile.get(path) ?? [], String(i + 1)]);
    }
  }
  return [...byFile].sort(([, a], [, b]) => a.length - b.length).map(([path, ns]) =>
    `  ${oneLine(path, 200)}  (iteration${ns.length > 1 ? "s" : ""} ${listed(ns, 8)})`
  );
}

/** The last `most` iterations, with their progress cut to fit the width, and under each the tests that failed. */
export function historyTable(
  { iterations, baseline, firstValue, workedInDesign, options: { aim } }: Loop,
  width = 77,
  most = Infinity,
): string[] {
  const skipped = Math.max(0, iterations.length - most);
  const first = [[
    "0",
    "",
    scoreOf(baseline),
    String(firstValue),
    "",
    "",
    "",
    workedInDesign ? "after the design" : "before any work",
  ], baseline] as const;
  const all = [
    [["#", "said", "checks", "number", "time", "tokens", "cost", "progress"], undefined] as const,
    ...baseline?.length || aim ? [first] : [],
    ...iterations.slice(skipped).map((iteration, i) => {
      const { status, results, time, tokens, cost, progress } = iteration;
      const used = [formatTime(time), formatTokens(tokens), formatCost(cost)];
      return [[
        String(skipped + i + 1),
        status === "none" ? "-" : status,
        scoreOf(results),
        numberCell(iteration),
        ...used,
        progress || "no checkpoint",
      ], results] as const;
    }),
  ];
  const rows = all.map(([cells]) => cells.filter((_, column) => aim || column !== 3));
  const widths = rows[0]!.map((_, column) => rows.reduce((widest, row) => Math.max(widest, row[column]!.length), 0));
  return rows.flatMap((row, i) => {
    const start = row.slice(0, -1).map((cell, column) => `${cell.padEnd(widths[column]!)}  `).join("");
    const failing = failingIn(all[i]![1]);
    return [
      start + oneLine(row.at(-1)!, Math.max(20, width - start.length)),
      ...failing ? [" ".repeat(widths[0]! + 2) + failing] : [],
    ];
  }).concat(skipped > 0 ? [`/loop-list has the first ${counted(skipped, "iteration")} too.`] : []);
}

export function headline({ id }: Loop, { kind, reason }: Outcome): string {
  return `Loop ${id} ${OUTCOME_NAMES[kind]}: ${oneLine(reason, 600)}`;
}

/** The checks' results on the files as the loop left them, if they ran on those. */
function currentResults(
  { iterations, baseline, options }: Loop,
  { kind }: Outcome,
): readonly CheckResult[] | undefined {
  if (options.aim) return kind === "paused" ? undefined : iterations.findLast(({ kept }) => kept)?.results;
  return iterations.length === 0 ? baseline : iterations.at(-1)!.results;
}

function nextSteps(loop: Loop, { kind, proofs }: Outcome, hasChanges: boolean): string[] {
  const best = bestIteration(loop);
  const isLeft = best &&
    ((kind === "paused" && best.n < loop.iterations.length) ||
      (loop.best && beats(loop.options.aim!, best.value, loop.best.value)));
  return [
    ...kind === "paused" ? [`/loop-start ${loop.id} resumes it.`] : [],
    ...isLeft ? [`/loop-rewind ${best.n} goes back to the best files, whose number was ${best.value}.`] : [],
    ...kind === "review" ? [`/loop-accept shows each finding with its diff, and lets you accept them.`] : [],
    ...loop.options.aim ? [] : adviceOn(proofs),
    ...hasChanges ? ["/loop-diff shows the changes, and /loop-rewind takes them back."] : [],
  ];
}

/** What a report has besides the loop's own record: the changed files, and the steps of its plan that are not ticked. */
export type Remains = {
  readonly files?: readonly ChangedLines[];
  readonly openSteps: readonly { readonly step: number; readonly text: string }[];
};

export function closingReport(loop: Loop, outcome: Outcome, { files, openSteps }: Remains): string {
  const { iterations, refusals } = loop;
  const results = currentResults(loop, outcome);
  const summary = iterations.findLast(({ progress }) => progress !== "");
  const section = (title: string | undefined, rows: readonly string[]): string[] =>
    rows.length === 0 ? [] : ["", ...title ? [title] : [], ...rows];
  const fileRows = (files ?? []).map(({ path, status, added, removed }) =>
    `  ${oneLine(path, 200)}  +${added} -${removed}${status === "changed" ? "" : ` (${status})`}`
  );
  const undone = loop.options.aim
    ? iterations.flatMap(({ kept, proofs }, i) =>
      kept ? [] : findingsOf(proofs).map((each) => `! iteration ${i + 1}: ${findingLine(each)}`)
    )
    : [];
  return lines(
    headline(loop, outcome),
    ...results?.map(checkLine) ??
      (loop.baseline?.length && !loop.options.aim ? ["The checks have not run on the files as they are now."] : []),
    ...proofLines(outcome.proofs),
    ...someOf(outcome.notes.map((note) => `! ${oneLine(note, 300)}`), 30),
    ...section(
      "Steps of the plan that are not ticked:",
      outcome.kind === "paused"
        ? []
        : someOf(openSteps.map(({ step, text }) => `  ${step}. ${oneLine(text, 200)}`), 20),
    ),
    ...section("Not kept, for what the proofs found:", someOf(undone, 10)),
    ...section(undefined, iterations.length > 0 ? historyTable(loop, 77, MOST_ROWS) : []),
    ...section(`${counted(fileRows.length, "file")} changed:`, someOf(fileRows, MOST_FILES)),
    ...section("Taken back (/loop-rewind <iteration> restores them):", someOf(undoneRows(loop), MOST_FILES)),
    ...section("Refused, as nobody answered:", someOf(refusals.map((text) => `  ${text}`), 20)),
    ...section(
      `The agent's last summary (iteration ${iterations.indexOf(summary!) + 1}):`,
      summary ? [summary.progress.replace(/^/gm, "  ")] : [],
    ),
    ...section(undefined, nextSteps(loop, outcome, fileRows.length > 0)),
  );
}

/** What `--report` writes. Fields are only ever added under one version. */
export function reportData(loop: Loop, outcome: Outcome, { files, openSteps }: Remains): object {
  const { id, blueprint, options, baseline, firstValue, iterations, refusals, used } = loop;
  return {
    version: VERSION,
    loop: id,
    objective: blueprint.objective,
    outcome: outcome.kind,
    reason: outcome.reason,
    exitCode: EXIT_CODES[outcome.kind],
    checks: currentResults(loop, outcome) ?? null,
    proofs: outcome.proofs,
    notes: outcome.notes,
    files: files ?? null,
    summary: iterations.findLast(({ progress }) => progress !== "")?.progress ?? "",
    openSteps,
    refused: refusals,
    used,
    options,
    baseline: { results: baseline, value: firstValue },
    iterations,
    next: nextSteps(loop, outcome, (files ?? []).length > 0),
  };
}

export function refusalData(reason: string): object {
  return { version: VERSION, outcome: "not started", reason, exitCode: FAILED };
}

export function writeReport(path: string | undefined, data: object): Effect[] {
  return path === undefined
    ? []
    : [{ type: "save_file", path, text: `${JSON.stringify(data, null, 2)}\n`, overwrite: true }];
}
