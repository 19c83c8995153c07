/** The build, held against the plan. */
import type { Site } from "../guard/rules.ts";
import { judgementOf } from "../proof/judgement.ts";
import { proofLines, resultLines } from "../proof/wording.ts";
import { globMatcher } from "../util/glob.ts";
import { absolute, isWithin, join, shortPath } from "../util/path.ts";
import { counted, lines, listed, someOf } from "../util/text.ts";
import { type Build, pathOfItem, type Progress } from "./plan.ts";
import { isFinished } from "./state.ts";
import { brief, passedOverIn } from "./wording.ts";

/** A test for the paths that one of the plan's files means. It may be a folder or a glob, and have a remark after it. */
function meaning(named: string, { cwd, project: [root] }: Site): (path: string) => boolean {
  const name = pathOfItem(named);
  const glob = /[*{]/.test(name) ? globMatcher(name) : undefined;
  const places = [absolute(cwd, name), absolute(root, name)];
  return (path) => glob?.(path) || places.some((place) => isWithin(join(root, path), place));
}

/** What the agent is told of a build that did not pass. */
export function failureText({ results, proofs }: Build): string {
  const failing = results.filter(({ passed }) => !passed);
  return lines(...failing.flatMap(resultLines), ...proofLines(proofs.filter(({ findings }) => findings.length > 0)));
}

export function buildReport(plan: Progress, { changes, results, proofs }: Build, site: Site, closes: boolean): string {
  const open = plan.steps.flatMap((step, i) => plan.ticked.includes(i + 1) ? [] : [`  ${i + 1}. ${brief(step, 100)}`]);
  const paths = (changes ?? []).map(({ path }) => path).filter((path) =>
    join(site.project[0], path) !== plan.file?.path
  );
  const tests = plan.files.map((file) => meaning(file, site));
  const isNamed = (path: string): boolean =>
    tests.some((test) => test(path)) || (plan.source !== "agent" && plan.text.includes(path));
  const unnamed = paths.filter((path) => !isNamed(path));
  const untouched = changes
    ? plan.files.filter((file, i) => !paths.some(tests[i]!) && absolute(site.cwd, pathOfItem(file)) !== plan.file?.path)
    : [];
  const counts = [
    ...plan.steps.length > 0
      ? [`${plan.steps.length - open.length} of ${counted(plan.steps.length, "step")} done`]
      : [],
    ...changes ? [`${counted(paths.length, "file")} changed`] : [],
  ];
  const { outcome, reason } = judgementOf(results, proofs);
  const verdicts = {
    done: "The plan's tests pass, and that is proved.",
    failed: "A test of the plan fails.",
    review: `The build needs review: ${reason}.`,
    unverified: `The build is unverified: ${reason}.`,
  };
  return lines(
    `Build report${counts.length > 0 ? `: ${counts.join(", ")}` : ""}`,
    ...results.flatMap(resultLines),
    ...proofLines(proofs),
    passedOverIn(plan),
    open.length > 0 && lines("Steps left open:", ...someOf(open, 20)),
    unnamed.length > 0 && `Changed, but not named in the plan: ${listed(unnamed, 20)}`,
    untouched.length > 0 && `Named in the plan, but untouched: ${listed(untouched, 20)}`,
    !changes && "Files were not compared with the plan: there is no snapshot from its approval.",
    closes && changes && open.length + unnamed.length + untouched.length === 0 && "The build matches the plan.",
    results.length > 0
      ? verdicts[outcome]
      : closes && plan.tests.length === 0 && "The plan names no tests, so the build is unverified.",
    closes && !isFinished(plan) &&
      `Its loop is done, so the plan is closed.${
        plan.file ? ` /build ${shortPath(plan.file.path, site.cwd)} takes up the open steps.` : ""
      }`,
    !closes && "The plan stays open; /plan-review can close or discard it.",
  );
}
