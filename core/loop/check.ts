/** What running a check comes to, and what can be said against one before it runs. */
import type { Classification } from "../bash/command.ts";
import { isKnown } from "../bash/unknown.ts";
import type { TestReport, TestResult } from "../proof/runners/report.ts";
import { formatTime } from "../util/format.ts";
import { clip, lines, listed, oneLine, printable, tail } from "../util/text.ts";
import type { Check, CheckResult } from "./loop.ts";

/** A check that prints more than this is taken for a runaway. */
export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const TAIL_LENGTH = 2000;

export interface Exit {
  /** The exit code, or the signal that ended it. */
  readonly status: number | string;
  /** Why it was ended, if it was. */
  readonly ended?: "timeout" | "output";
  readonly leftProcesses: boolean;
  readonly output: string;
}

/** Stack frames of a runner or a runtime, which tell the agent nothing. */
const FOREIGN_FRAME = /^\s*(at .*(node:|node_modules|ext:|<anonymous>\)$).*|File ".*(site-packages|lib\/python).*)\n/gm;
const MOST_SHOWN = 5;
const MOST_NAMED = 10;

/** The failing tests with their messages, or else the end of the output. */
function excerpt(output: string, failures: readonly TestResult[], cwd: string): string {
  const end = (): string =>
    tail(
      `${printable(output.slice(-TAIL_LENGTH * 8).replace(/\r\n?/g, "\n"))}\n`.replace(FOREIGN_FRAME, "").trim(),
      TAIL_LENGTH,
    );
  const shown = failures.slice(0, MOST_SHOWN).map(({ name, file, line, message = "" }) =>
    lines(
      `${oneLine(name, 200)}${file && file !== name ? ` (${file}${line ? `:${line}` : ""})` : ""}`,
      message !== "" && message.replace(/\n\s*\n/g, "\n"),
    )
  );
  const more = failures.length > MOST_SHOWN &&
    `Also failing: ${listed(failures.slice(MOST_SHOWN).map(({ name }) => oneLine(name, 80)), 10)}`;
  // A file that fails to load is often reported without the reason.
  const isExplained = failures.some(({ message, isFile }) => message && !isFile);
  const text = failures.length === 0 ? end() : lines(clip(lines(...shown, more), TAIL_LENGTH), !isExplained && end());
  return text.replaceAll(`file://${cwd}/`, "").replaceAll(`${cwd}/`, "");
}

/** `round` counts the runs of a check that has to pass several times in a row. */
export function checkResult(
  command: string,
  { status, ended, leftProcesses, output }: Exit,
  { timeout, round = 1, cwd, report }: { timeout: number; round?: number; cwd: string; report?: TestReport },
): CheckResult {
  const passed = status === 0 && !ended;
  const how = ended === "timeout"
    ? `timed out after ${formatTime(timeout)}`
    : ended === "output"
    ? "ended after 64 MB of output"
    : passed
    ? "passed"
    : typeof status === "number"
    ? `exit ${status}`
    : status;
  const when = round === 1 ? "" : passed ? ` ${round} times` : ` on run ${round}`;
  const summary = how + when + (leftProcesses && !ended ? "; the processes that it left were ended" : "");
  if (passed) return { command, passed, summary, tail: "" };
  const failures = report?.tests.filter((test) => test.status === "failed") ?? [];
  const tests = failures.length > 0 &&
    {
      failed: failures.length,
      failing: failures.slice(0, MOST_NAMED).map(({ name }) => oneLine(name.replace(`${cwd}/`, ""), 200)),
    };
  return { command, passed, summary, tail: excerpt(output, failures, cwd), ...tests };
}

export function blockedResult(command: string, reason: string): CheckResult {
  return { command, passed: false, summary: "blocked", tail: reason };
}

export function checkFault(command: string, reason: string): string {
  return `The check \`${oneLine(command, 200)}\` cannot run: ${reason}`;
}

/** The programs that must exist before a check starts. Those after a `run` part may be made or found by it. */
export function programsNeeded({ parts }: Classification, { needsScripts }: Check): string[] {
  const programs: string[] = [];
  let moved = false;
  for (const { forms, effect, redirect } of parts) {
    const program = forms.at(-1)?.[0];
    if (program && isKnown(program) && !(moved && /^[^/].*\//.test(program))) programs.push(program);
    moved ||= program === "cd" || program === "pushd";
    if (effect !== "read" && !redirect) break;
  }
  return needsScripts ? programs : programs.filter((program) => !program.includes("/"));
}
