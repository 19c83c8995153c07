/** The Test Anything Protocol, which node:test writes when its output is no terminal. */
import { NODE, standsForFile, summaryAt } from "./node.ts";
import type { TestResult } from "./report.ts";
import { after, cutOff, ended, indentOf, messageOf, nameOf, numberOf, type Run, withoutFiles } from "./run.ts";

const POINT = /^( *)(not )?ok(?: \d+)?(?: -)?(?: (.*))?$/;
const DIRECTIVE = /(?:^| )# (?:(skip|todo)|time=)/i;

type Open = {
  readonly tests: TestResult[];
  suites: string[];
  /** Results at the top level, which are what a plan counts. */
  points: number;
  plan?: number;
  isAnnounced?: boolean;
  isNode?: boolean;
  hasBailed?: boolean;
};

export function readTap(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  let open: Open = { tests: [], suites: [], points: 0 };
  const close = (run = runOf(open)): void => {
    if (run) runs.push(run);
    open = { tests: [], suites: [], points: 0 };
  };
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!;
    const counts = summaryAt(lines, index, "#");
    const plan = /^1\.\.(\d+)(?: #.*)?$/.exec(line);
    const subtest = /^( *)# Subtest: (.*)$/.exec(line);
    const point = POINT.exec(line);
    if (counts && open.isAnnounced) close(ended(NODE, open.tests, withoutFiles(counts, open.tests)));
    else if (/^TAP version \d+$/.test(line)) {
      close();
      open.isAnnounced = true;
    } else if (plan) {
      if (open.plan !== undefined) close();
      open.plan = Number(plan[1]);
    } else if (line.startsWith("Bail out!")) open.hasBailed = true;
    else if (subtest) open.suites = [...open.suites.slice(0, subtest[1]!.length >> 2), unescaped(subtest[2]!)];
    else if (point && !line.startsWith("ok  \t")) {
      // Past a full plan, a numbered result begins another run, and a bare "ok" is some other program's.
      if (open.points === open.plan && !open.isNode) {
        if (!/ok 1\b/.test(line)) continue;
        close();
      }
      const details = detailsAfter(lines, index);
      add(open, point, details);
      index += details.length;
    }
  }
  close();
  return runs;
}

/** Without a version or a plan, a line that begins with "ok" is not known to be TAP. */
function runOf({ tests, points, plan, isAnnounced, isNode, hasBailed }: Open): Run | undefined {
  if (!isAnnounced && plan === undefined) return undefined;
  if (isNode) return cutOff(NODE, tests);
  return points === plan && !hasBailed ? ended("tap", tests) : cutOff("tap", tests);
}

/** The YAML block of a result. It is passed over whole, since an error's text may hold lines that look like TAP. */
function detailsAfter(lines: readonly string[], index: number): readonly string[] {
  const first = lines[index + 1];
  if (!first?.endsWith(" ---") || first.trim() !== "---") return [];
  const margin = first.slice(0, -3);
  let end = index + 2;
  while (end < lines.length && lines[end] !== `${margin}...` && (!lines[end] || lines[end]!.startsWith(margin))) end++;
  return lines.slice(index + 1, end).map((line) => line.slice(margin.length));
}

function add(open: Open, [, indent = "", not, text = ""]: RegExpExecArray, details: readonly string[]): void {
  const depth = indent.length >> 2;
  const directive = DIRECTIVE.exec(text);
  const title = unescaped(text.slice(0, directive?.index));
  const isParent = open.suites.length > depth + 1;
  const duration = field(details, "duration_ms");
  open.suites = open.suites.slice(0, depth + 1);
  open.isNode ||= duration !== undefined && open.isAnnounced && open.suites[depth] === title;
  if (depth === 0) open.points++;
  const status = directive?.[1] ? "skipped" : not ? "failed" : "passed";
  const [, file, line] = /^(.*):(\d+):\d+$/.exec(field(details, "location") ?? "") ?? [];
  const message = not && messageOf((field(details, "error") ?? field(details, "message") ?? "").split("\n"));
  const isFile = depth === 0 && !isParent &&
    (field(details, "exitCode") !== undefined || standsForFile(title, Number(duration)));
  if (field(details, "type") === "suite") return;
  const name = nameOf(open.suites.slice(0, depth), title);
  open.tests.push({ name, status, file, line: numberOf(line), message, ...(isFile && { isFile, file: title }) });
}

function field(details: readonly string[], key: string): string | undefined {
  const index = details.findIndex((line) => line.startsWith(`${key}: `));
  const value = details[index]?.slice(key.length + 2);
  if (!value || !/^[|>]-?$/.test(value)) return value?.replace(/^(['"`])(.*)\1$/, "$2");
  return after(details, index, (line) => line !== "" && indentOf(line) === 0).join("\n");
}

function unescaped(title: string): string {
  return title.replace(/\\([\\#])/g, "$1");
}
