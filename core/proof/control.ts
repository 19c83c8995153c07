/** Control: with the source put back, does a check fail? If only tests changed, does the whole baseline still fail? */
import { addsOnlySkippedGoTests } from "./go_tests.ts";
import { namedTests } from "./inline_tests.ts";
import { placeOf } from "./places.ts";
import { type Proof, proof } from "./proof.ts";
import type { Texts } from "./reach.ts";
import type { TestReport } from "./runners/report.ts";
import { isCode } from "./sides.ts";
import { baselineOf, believed, type CheckRun, controlOf, type Evidence, fails } from "./trials.ts";

const MANIFEST = /\/(package\.json|deno\.jsonc?|composer\.json|Cargo\.toml|pyproject\.toml|go\.mod)$/;

export function control(evidence: Evidence): Proof {
  if (evidence.changes.length === 0) return proof("control", "fail", "no file changed");
  if (evidence.say.keepGreen) return proof("control", "pass", "not needed, as the checks only have to stay green");
  if (!evidence.trials[controlOf(evidence)]) {
    return proof("control", "unknown", "not run, as a finding stands either way");
  }
  const runs = believed(evidence, controlOf(evidence));
  if (typeof runs === "string") {
    return proof("control", "unknown", `the checks could not be run without the change: ${runs}`);
  }
  if (!fails(runs)) {
    return bringsOwnTests(runs, evidence)
      ? proof("control", "pass", "new tests pass, which are part of the new source and cannot run without it")
      : proof("control", "fail", "the checks pass without the change too, so they do not show the work");
  }
  return runs.every((run, i) => run.result.passed || failsForSkipped(run, i, evidence))
    ? proof("control", "fail", "the new tests are all skipped, so they do not show the work")
    : proof("control", "pass", "a check fails without the change");
}

/** Whether a check fails only because tests that never run cannot be loaded. */
function failsForSkipped({ report }: CheckRun, index: number, evidence: Evidence): boolean {
  const { final, trials: { replay }, changes } = evidence;
  const unloaded = report?.tests.filter(({ status }) => status === "failed") ?? [];
  if (unloaded.length === 0 || report!.failed > 0 || fails(baselineOf(evidence))) return false;
  const isUnchanged = (file?: string): boolean => file !== undefined && !changes.some(({ path }) => path === file);
  if (unloaded.some((test) => !test.isFile || isUnchanged(placeOf(test, evidence).file))) return false;
  const [now, old] = [final[index]!.report, typeof replay === "object" ? replay[index]!.report : undefined];
  if (!now?.counted) return addsOnlySkippedGoTests(evidence);
  // A file of bare assertions is no test, but passes.
  const passes = ({ passed, tests }: TestReport): number =>
    passed + tests.filter(({ isFile, status }) => isFile && status === "passed").length;
  return old !== undefined && old.failed === 0 && now.skipped > old.skipped && passes(now) <= passes(old);
}

/** The tests of a new module or package go when the source is put back, so they cannot fail then. */
function bringsOwnTests(runs: readonly CheckRun[], { final, changes, before, after }: Evidence): boolean {
  const passed = (all: readonly CheckRun[]): number => all.reduce((sum, { report }) => sum + (report?.passed ?? 0), 0);
  if (passed(final) <= passed(runs)) return false;
  const sources = changes.filter(({ isSource }) => isSource);
  const names = (texts: Texts): string[] =>
    sources.flatMap(({ path }) => namedTests(path, texts.get(path) ?? "").map(({ name }) => name));
  const added = sources.filter(({ status }) => status === "added").map(({ path }) => path);
  const packages = added.filter((path) => MANIFEST.test(path)).map((path) => path.replace(MANIFEST, "/"));
  return names(after).length > names(before).length ||
    packages.some((folder) => added.some((path) => path.startsWith(folder) && isCode(path)));
}
