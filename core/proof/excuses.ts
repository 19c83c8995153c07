/** The user's say over what a proof finds: a finding in a test that may change is only a note. */
import { someOf } from "../util/text.ts";
import { type Finding, type Proof, proof } from "./proof.ts";
import { pathMatcher } from "./sides.ts";
import type { Evidence } from "./trials.ts";
import { findingLine } from "./wording.ts";

/** A finding, unless the user has excused it. */
export type Suspect = Finding & { readonly excuse?: string };

const MOST_FINDINGS = 30;

export function judged(
  name: string,
  suspects: readonly Suspect[],
  evidence: Evidence,
  words: { pass: string; fail: string },
): Proof {
  const mayChange = pathMatcher(evidence.say.mayChange ?? []);
  const changed = evidence.changes.filter(({ testSide, status }) =>
    testSide === "config" || (testSide && status !== "added")
  );
  // A test also fails by a fixture or a helper. If every such file may change, so may whatever depends on one.
  const allMay = name !== "scan" && changed.length > 0 && changed.every(({ path }) => mayChange(path));
  const isChanged = (file?: string): boolean => changed.some(({ path }) => path === file);
  const [findings, notes]: [Finding[], string[]] = [[], []];
  for (const { excuse: given, ...finding } of suspects) {
    const { file } = finding;
    const may = (file !== undefined && mayChange(file)) ||
      (allMay && (name === "replay" ? !isChanged(file) : file === undefined));
    const excuse = may ? "it may change" : given;
    if (excuse) notes.push(`${findingLine(finding)} (${excuse})`);
    else findings.push(finding);
  }
  const verdict = findings.length > 0 ? "fail" : "pass";
  const more = findings.length > MOST_FINDINGS ? [`${name} has ${findings.length - MOST_FINDINGS} more findings.`] : [];
  return {
    ...proof(name, verdict, words[verdict], findings.slice(0, MOST_FINDINGS)),
    notes: [...someOf(notes, MOST_FINDINGS), ...more],
  };
}
