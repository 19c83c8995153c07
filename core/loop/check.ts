/** What running a check comes to, and what can be said against one before it runs. */
import type { Classification } from "../bash/command.ts";
import { isKnown } from "../bash/unknown.ts";
import { oneLine, printable, tail } from "../util/text.ts";
import type { Check, CheckResult } from "./loop.ts";
import { formatTime } from "./options.ts";

/** A check that prints more than this is taken for a runaway. */
export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
export const TAIL_LENGTH = 2000;

export interface Exit {
  /** The exit code, or the signal that ended it. */
  readonly status: number | string;
  /** Why it was ended, if it was. */
  readonly ended?: "timeout" | "output";
  readonly leftProcesses: boolean;
  /** The end of what it printed. */
  readonly output: string;
}

export function checkResult(
  command: string,
  { status, ended, leftProcesses, output }: Exit,
  timeout: number,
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
  const summary = leftProcesses && !ended ? `${how}; the processes that it left were ended` : how;
  return {
    command,
    passed,
    summary,
    tail: passed ? "" : tail(printable(output.replace(/\r\n?/g, "\n")).trim(), TAIL_LENGTH),
  };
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
