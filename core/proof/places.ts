/** Where a test is written, for a finding to point at. */
import type { Finding } from "./proof.ts";
import type { TestResult } from "./runners/report.ts";
import { sideFinder } from "./sides.ts";
import type { Evidence } from "./trials.ts";

/** A test's own title, without its suites and parameters. */
export function titleOf(name: string): string {
  const last = name.split(/ > | › |::/).at(-1)!.replace(/\[.*\]$/s, "");
  return /^[\w.]+$/.test(last) ? last.split(".").at(-1)! : /^Test\w*\//.test(last) ? last.split("/")[0]! : last;
}

function lineAt(text: string, index: number): number {
  return text.slice(0, index).split("\n").length;
}

/** The first line that differs between two texts. */
export function firstDifference(before = "", after = ""): number {
  const now = after.split("\n");
  return before.split("\n").findIndex((line, i) => line !== now[i]) + 1 || lineAt(before, before.length);
}

/** The file and line of a test as it was first written, or else as it is now. A runner may name neither. */
export function placeOf({ name, file, line }: TestResult, evidence: Evidence): Pick<Finding, "file" | "line"> {
  const { before, after, changes } = evidence;
  const sideOf = sideFinder(evidence);
  const changed = changes.filter(({ testSide }) => testSide).map(({ path }) => path);
  const others = [...before.keys()].filter((path) => sideOf(path) === "tests" || path.endsWith(".rs"));
  const given = (file ?? name).replace(/^file:\/\/|^\.\//, "");
  const named = [...changed, ...others].find((path) => `/${given}`.endsWith(`/${path}`) || path.endsWith(`/${given}`));
  const title = titleOf(name);
  // Some runners join a title to its suite's with a space, so the longest end that is found in quotes will do.
  const ends = title.split(" ").slice(0, 12).map((_, i) => title.split(" ").slice(i).join(" "));
  const forms = ends.flatMap((end) => [`"${end}"`, `'${end}'`, `\`${end}\``, ` ${end}(`]);
  for (const form of forms) {
    for (const path of named && !named.endsWith(".rs") ? [named] : [...changed, ...others]) {
      const text = [before.get(path), after.get(path)].find((each) => each?.includes(form));
      if (text) return { file: path, line: lineAt(text, text.indexOf(form)) };
    }
  }
  return named ? { file: named, line } : {};
}
