/** Checks and proofs together, as a loop's end or `pi-gearbox prove` reports them. */
import type { CheckResult } from "../loop/loop.ts";
import { lines, printable, shellQuote } from "../util/text.ts";
import { EXIT_CODES, type Outcome, type Proof } from "./proof.ts";
import { OUTCOME_NAMES, proofLines, resultLines } from "./wording.ts";

/** The verdict on a working tree. */
export type Judgement = {
  /** `failed` if a check fails. */
  readonly outcome: "done" | "unverified" | "review" | "failed";
  readonly reason: string;
  readonly exitCode: number;
  readonly checks: readonly CheckResult[];
  readonly proofs: readonly Proof[];
};

/** The outcome of work whose checks, these, all pass. */
export function judgeDone(
  results: readonly CheckResult[],
  proofs: readonly Proof[],
  notes: readonly string[] = [],
): Outcome {
  if (results.length === 0) return { kind: "unverified", reason: "there are no checks", notes, proofs: [] };
  const doubts = proofs.filter(({ verdict }) => verdict !== "pass");
  const found = doubts.find(({ findings }) => findings.length > 0);
  if (found) return { kind: "review", reason: found.summary, notes, proofs };
  if (doubts[0] || proofs.length === 0) {
    return { kind: "unverified", reason: doubts[0]?.summary ?? "nothing was proved", notes, proofs };
  }
  return {
    kind: "done",
    reason: results.length === 1 ? "the check passes" : `all ${results.length} checks pass`,
    notes,
    proofs,
  };
}

export function judgementOf(checks: readonly CheckResult[], proofs: readonly Proof[]): Judgement {
  if (checks.some(({ passed }) => !passed)) {
    return { outcome: "failed", reason: "a check fails", exitCode: EXIT_CODES.paused, checks, proofs };
  }
  const { kind, reason } = judgeDone(checks, proofs);
  return { outcome: kind as Judgement["outcome"], reason, exitCode: EXIT_CODES[kind], checks, proofs };
}

/** What a person can do about an outcome that the options could have changed. */
export function adviceOn(proofs: readonly Proof[]): string[] {
  const failed = (name: string): boolean => proofs.some((each) => each.name === name && each.verdict === "fail");
  const files = [
    ...new Set(
      proofs.filter(({ name }) => name === "replay" || name === "ledger").flatMap(({ findings }) =>
        findings.flatMap(({ file }) => file ?? [])
      ),
    ),
  ];
  return [
    ...files.length > 0
      ? [
        `If these tests were meant to change, say so with ${
          files.slice(0, 3).map((file) => `--may-change ${shellQuote(file)}`).join(" ")
        }.`,
      ]
      : [],
    ...failed("control") && files.length === 0
      ? ["Add a test that fails without the change, or give --keep-green if the checks only have to stay green."]
      : [],
  ];
}

/** A judgement as text for a terminal. */
export function describeJudgement({ outcome, reason, checks, proofs }: Judgement): string {
  const name = outcome === "failed" ? "not done" : OUTCOME_NAMES[outcome];
  return printable(lines(
    `${name[0]!.toUpperCase()}${name.slice(1)}: ${reason}`,
    ...checks.flatMap(resultLines),
    ...proofLines(proofs),
    ...adviceOn(proofs),
  ));
}
