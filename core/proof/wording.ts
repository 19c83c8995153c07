/** How proofs and findings read. */
import type { CheckResult } from "../loop/loop.ts";
import { oneLine } from "../util/text.ts";
import type { Finding, Outcome, Proof } from "./proof.ts";

export const OUTCOME_NAMES: Readonly<Record<Outcome["kind"], string>> = {
  done: "done",
  unverified: "done, unverified",
  review: "needs review",
  paused: "paused",
};

const MARKS = { pass: "✓", fail: "✗", unknown: "?" } as const;

export function findingLine({ file, line, test, text }: Finding): string {
  const place = file === undefined ? "" : `${oneLine(file, 200)}${line === undefined ? "" : `:${line}`}: `;
  return `${place}${test === undefined ? "" : `"${oneLine(test, 120)}" `}${text}`;
}

export function checkLine({ command, passed, summary }: CheckResult): string {
  return `${passed ? "✓" : "✗"} ${oneLine(command, 200)}${summary === "passed" ? "" : ` (${summary})`}`;
}

/** A check's line, and under it why it failed. */
export function resultLines(result: CheckResult): string[] {
  return [checkLine(result), ...result.tail === "" ? [] : [result.tail.replace(/^/gm, "    ")]];
}

/** A line for each proof, and under it its findings and notes. */
export function proofLines(proofs: readonly Proof[]): string[] {
  return proofs.flatMap(({ name, verdict, summary, findings, notes = [] }) => [
    `${MARKS[verdict]} ${name}: ${summary}`,
    ...findings.map((finding) => `  ! ${findingLine(finding)}`),
    ...notes.map((note) => `  · ${note}`),
  ]);
}
