/** `go test`. Each package is a run, and stands as the file of its tests. Only `-v` says how many there are. */
import { isRecord, parseJson } from "../../util/schema.ts";
import { printable } from "../../util/text.ts";
import type { TestResult } from "./report.ts";
import { after, cutOff, ended, failedFile, messageOf, type Run, type Status } from "./run.ts";

const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)$/;
/** It need not begin a line: a test may print text without a line feed. */
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const WORDS: Readonly<Record<string, Status>> = { PASS: "passed", FAIL: "failed", SKIP: "skipped" };

/** With `-json`, each event holds a piece of the usual output, and the events of packages are mixed. */
export function readGoJson(lines: readonly string[]): Run[] {
  const outputs = new Map<unknown, string>([[undefined, ""]]);
  for (const line of lines) {
    const event = line.startsWith('{"') ? parseJson(line) : undefined;
    if (!isRecord(event) || typeof event.Action !== "string" || typeof event.Output !== "string") continue;
    outputs.set(event.Package, (outputs.get(event.Package) ?? "") + event.Output);
  }
  return readGo(printable([...outputs.values()].join("\n")).split("\n"));
}

export function readGo(lines: readonly string[]): Run[] {
  const runs: Run[] = [];
  const buildErrors = new Map<string, string | undefined>();
  let tests: TestResult[] = [];
  /** What each test that has begun, and not yet ended, has logged. */
  let logs = new Map<string, string[]>();
  let log: string[] | undefined;
  let isVerbose = false;
  lines.forEach((line, index) => {
    const [, verb, begun] = /^=== (RUN|CONT|NAME) +(\S+)$/.exec(line) ?? [];
    const [, word, name = ""] = RESULT.exec(line) ?? [];
    const [, verdict, file = "", note = ""] = PACKAGE.exec(line) ?? [];
    if (begun) {
      if (verb === "RUN") logs.set(begun, []);
      [log, isVerbose] = [logs.get(begun), true];
    } else if (word === "FAIL") {
      const below = after(lines, index, (line) => RESULT.test(line) || !/^(?:\s|panic: )/.test(line));
      tests.push({ name, status: "failed", message: messageOf((logs.get(name) ?? []).concat(below)) });
      logs.delete(name);
    } else if (word) {
      if (logs.delete(name)) tests.push({ name, status: WORDS[word]! });
    } else if (verdict) {
      const named: TestResult[] = tests.map((test) => ({ ...test, file }));
      const isBroken = verdict === "FAIL" && !named.some((test) => test.status === "failed");
      if (isBroken) named.push(failedFile(file, buildErrors.get(file)));
      if (logs.size > 0) runs.push(cutOff("go", named));
      else if (/\[(?:no test|\w+ failed)/.test(note)) runs.push(ended("go", named));
      else {runs.push({
          ...isVerbose ? ended("go", named) : { runner: "go", tests: named, finished: true },
          package: file,
        });}
      [tests, logs, log, isVerbose] = [[], new Map(), undefined, false];
    } else if (line.startsWith("# ")) {
      buildErrors.set(line.split(" ")[1]!, messageOf(after(lines, index, (line) => !/^\S+\.go:|^\t/.test(line))));
    } else log?.push(line);
  });
  return isVerbose ? [...runs, cutOff("go", tests)] : runs;
}
