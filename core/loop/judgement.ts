/** What a "done" whose checks pass comes to. */
import { type Outcome, outcomeOf, type Proof, proof } from "../proof/proof.ts";
import type { Loop } from "./loop.ts";

export function judgeDone({ blueprint, options, baseline, iterations }: Loop, found: readonly Proof[]): Outcome {
  const notes = blueprint.criteria.map((criterion) => `No command checked: ${criterion}`);
  const count = iterations.at(-1)!.results!.length;
  if (count === 0) return outcomeOf([proof("checks", "unknown", "there are no checks")], notes);
  const shows = options.checks.length > 0 || baseline?.some(({ passed }) => !passed);
  return outcomeOf([
    proof("checks", "pass", count === 1 ? "the check passes" : `all ${count} checks pass`),
    ...found.length > 0 ? found : [proof("tests", "unknown", "with no snapshot, the tests cannot be compared")],
    shows
      ? proof("control", "pass", "a check failed before the work, or is the user's own")
      : proof("control", "fail", "the agent's own checks passed before any work"),
  ], notes);
}
