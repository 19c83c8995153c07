/** Evidence for the proofs, made from texts and from runs that are written down, with no machine behind it. */
import { sortChanges, sortingOf } from "../../core/proof/sides.ts";
import { findingLine } from "../../core/proof/wording.ts";

export const texts = (files) => new Map(Object.entries(files).filter(([, text]) => text !== null));

const STATUS = { "+": "passed", "-": "failed", "~": "skipped", "!": "failed" };

/** A run of a test runner. Each name starts with `+` passed, `-` failed, `~` skipped, or `!` for a file that did not load. */
export function ran(names, { passed, command = "node --test", ...more } = {}) {
  const tests = names.map((name) =>
    typeof name === "string"
      ? { name: name.slice(1), status: STATUS[name[0]], ...name[0] === "!" && { isFile: true } }
      : name
  );
  const count = (status) => tests.filter((test) => test.status === status && !test.isFile).length;
  const counts = { passed: count("passed"), failed: count("failed"), skipped: count("skipped") };
  return [{
    ...exited(passed ?? tests.every(({ status }) => status !== "failed"), command)[0],
    report: { runners: ["node"], tests, ...counts, namesAll: true, counted: true, finished: true, ...more },
  }];
}

/** A run that says nothing of tests. */
export function exited(passed, command = "node --test") {
  return [{ result: { command, passed, summary: passed ? "passed" : "exit 1", tail: "" } }];
}

/** `edits` has the new text of each changed file, or null for one that was deleted. */
export function evidenceOf(files, edits, { final = ran(["+adds"]), aim, testPaths = [], ...more } = {}) {
  const [before, after] = [texts(files), texts(edits)];
  const sorting = sortingOf({ final, aim, testPaths }, before, after);
  const found = Object.keys(edits).map((path) => (
    { path, status: !after.has(path) ? "deleted" : before.has(path) ? "changed" : "added" }
  ));
  const changes = sortChanges(found, before, after, sorting);
  const defaults = { say: {}, trials: {}, lacksBaseline: false, inPlace: true };
  return { ...defaults, ...sorting, before, after, changes, final, ...more };
}

/** A proof's findings as lines, or else its verdict and summary. */
export const told = ({ verdict, summary, findings }) =>
  findings.length > 0 ? findings.map(findingLine).join("\n") : `${verdict}: ${summary}`;
