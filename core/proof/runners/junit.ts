/** JUnit XML, which nearly every runner can be asked to write. */
import { printable } from "../../util/text.ts";
import { NODE, standsForFile } from "./node.ts";
import type { TestResult } from "./report.ts";
import { cutOff, ended, messageOf, nameOf, numberOf, type Run } from "./run.ts";
import { childrenOf, type Element, rootOf } from "./xml.ts";

export const JUNIT = "junit";

/** How a runner signs its file. The same run may also be in the output, and must count once. */
const SIGNATURES: readonly (readonly [string, string])[] = [
  ["<!-- duration_ms ", NODE],
  ['<testsuite name="pytest"', "pytest"],
  ['name="jest tests"', "jest"],
  ['name="vitest tests"', "vitest"],
  ['name="Mocha Tests"', "mocha"],
  ['name="deno test"', "deno"],
  ['<testsuite name="rspec', "rspec"],
  ['<property name="go.version"', "go"],
];

export function readJunit(text: string): Run | undefined {
  if (!/^\s*</.test(text) || !text.includes("<testsuite")) return undefined;
  const runner = SIGNATURES.find(([signature]) => text.includes(signature))?.[1] ?? JUNIT;
  // Runners copy colour codes into messages, though XML forbids them.
  const root = rootOf(printable(text.replace(/&#(?:27|x1[bB]);/g, "\x1b")).trimStart());
  if (!root) return cutOff(runner, []);
  if (!root.name.startsWith("testsuite")) return undefined;
  const tests: TestResult[] = [];
  const visit = (element: Element, suites: readonly string[]): void => {
    if (element.name === "testcase") tests.push(testOf(element, suites, runner));
    const inner = element.name === "testsuite" ? [...suites.slice(0, 20), element.attributes.name ?? ""] : suites;
    if (element.name.startsWith("testsuite")) { for (const child of childrenOf(element)) visit(child, inner); }
  };
  visit(root, []);
  return ended(runner, tests);
}

function testOf(element: Element, suites: readonly string[], runner: string): TestResult {
  const { name = "", classname = "", file, line, time, status } = element.attributes;
  const children = childrenOf(element);
  const failure = children.find((child) => child.name === "failure" || child.name === "error");
  const skip = children.find((child) => child.name === "skipped");
  // Node marks a todo that fails as both.
  const hasFailed = failure && skip?.attributes.type !== "todo";
  const isPath = /\.[cm]?[jt]sx?$/.test(classname);
  const owners = runner === NODE ? suites : isPath || name.startsWith(classname) ? [] : [classname];
  const isFile = failure?.attributes.message === "collection failure" || (isPath && name === classname) ||
    (runner === NODE && suites.length === 0 && standsForFile(name, Number(time) * 1000));
  return {
    name: nameOf(owners, name),
    status: hasFailed ? "failed" : skip || /^(?:notrun|disabled|skipped)$/.test(status ?? "") ? "skipped" : "passed",
    file: file ?? (isPath ? classname : undefined),
    line: numberOf(line),
    message: hasFailed ? messageOf((failure.attributes.message || failure.text).split("\n", 80)) : undefined,
    ...(isFile && { isFile }),
  };
}

/** XML that a runner prints in place of its usual output. */
export function readPrintedJunit(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let start: number | undefined;
  lines.forEach((line, index) => {
    if (line.startsWith("<testsuites")) start = index;
    if (start === undefined || line !== "</testsuites>") return;
    const run = readJunit(lines.slice(start, index + 1).join("\n"));
    if (run) runs.push(run);
    start = undefined;
  });
  return runs;
}
