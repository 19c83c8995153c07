/** The further runs of the checks that the proofs need, each with a part of the work put back. */
import type { CheckResult } from "../loop/loop.ts";
import type { Say } from "./proof.ts";
import type { Texts } from "./reach.ts";
import type { TestReport, TestResult } from "./runners/report.ts";
import type { SidedChange, Sorting } from "./sides.ts";

/**
 * `replay` puts the test side back, `control` the source, and `baseline` both. `calibration` puts nothing back: it shows
 * whether the checks can pass at all in a place that is not the project's own.
 */
export type Trial = "replay" | "control" | "baseline" | "calibration";

/** One run of one check, with what it says of its tests. */
export type CheckRun = { readonly result: CheckResult; readonly report?: TestReport };

/** The runs of a trial, or why it could not be made. */
export type TrialResult = readonly CheckRun[] | string;

/** All that is known of a piece of work whose checks pass. */
export interface Evidence extends Sorting {
  readonly say: Say;
  readonly changes: readonly SidedChange[];
  /** The texts of the changed files, and before the work those of the other tests too. */
  readonly before: Texts;
  readonly after: Texts;
  readonly final: readonly CheckRun[];
  readonly trials: Readonly<Partial<Record<Trial, TrialResult>>>;
  /** The checks were not run before the work, so the baseline would cost a trial. */
  readonly lacksBaseline: boolean;
  /** The trials run in an overlay at the project's own path, where a failure needs no calibration. */
  readonly inPlace: boolean;
}

/** What a trial changes in the final tree: files from the baseline, files to write, and files to remove. */
export type Edits = {
  readonly restore: readonly string[];
  readonly write: readonly (readonly [path: string, text: string])[];
  readonly remove: readonly string[];
};

export function testsChanged({ changes }: Evidence): boolean {
  return changes.some(({ testSide }) => testSide);
}

export function sourceChanged({ changes }: Evidence): boolean {
  return changes.some(({ isSource }) => isSource);
}

export function fails(trial: TrialResult | undefined): boolean {
  return typeof trial === "object" && trial.some(({ result }) => !result.passed);
}

/** With only one side changed, putting that side back gives the baseline, and one run serves as both. */
export function controlOf(evidence: Evidence): Trial {
  return sourceChanged(evidence) ? "control" : "replay";
}

export function baselineOf(evidence: Evidence): TrialResult | undefined {
  const { baseline, control, replay } = evidence.trials;
  return baseline ?? (!testsChanged(evidence) ? control : !sourceChanged(evidence) ? replay : undefined);
}

export function editsFor(trial: Trial, { changes }: Evidence): Edits {
  const edits = { restore: [] as string[], write: [] as [string, string][], remove: [] as string[] };
  for (const { path, status, testSide, isSource, withOldTests, withOldSource, isMoved } of changes) {
    const goesBack = { replay: testSide && !isMoved, control: isSource, baseline: true, calibration: false }[trial];
    const text = trial === "replay" ? withOldTests : trial === "control" ? withOldSource : undefined;
    if (!goesBack) continue;
    if (text !== undefined) edits.write.push([path, text]);
    else edits[status === "added" ? "remove" : "restore"].push(path);
  }
  return edits;
}

/** A trial as far as it can be believed. Away from the project, a failure counts only if the final tree passes there. */
export function believed({ trials, inPlace }: Evidence, trial: Trial): TrialResult {
  const { [trial]: result = "it was not run", calibration } = trials;
  if (inPlace || !fails(result) || (typeof calibration === "object" && !fails(calibration))) return result;
  return "the checks do not pass in a copy of the project, and this machine has no overlay";
}

export function testsOf(trial: TrialResult | undefined): TestResult[] {
  return typeof trial === "object" ? trial.flatMap(({ report }) => report?.tests ?? []) : [];
}

const MAX_COPY_BYTES = 4 * 1024 ** 3;

/** Whether a project of this size may be copied for a trial, which must not fill the disk. */
export function mayCopy(bytes: number, freeBytes: number): boolean {
  return bytes <= MAX_COPY_BYTES && bytes <= freeBytes / 2;
}

/** The text with each path into one folder leading into another. */
export function movedPaths(text: string, from: string, to: string): string {
  return text.split(from).reduce((left, right) =>
    left + (/[\w.-]$/.test(left) || /^[\w.-]/.test(right) ? from : to) + right
  );
}

/** The JUnit files that a command names, and that it may therefore write. */
export function junitPaths(command: string): string[] {
  return command.match(/[^\s"'=<>]+\.xml\b/g) ?? [];
}
