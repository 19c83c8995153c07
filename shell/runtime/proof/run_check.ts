/** Runs one check as often as it has to pass, and reads what it says of its tests. */
import { mkdtempSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { checkResult, type Exit, MAX_OUTPUT_BYTES } from "../../../core/loop/check.ts";
import { readTests } from "../../../core/proof/runners/mod.ts";
import { reportingEnv } from "../../../core/proof/runners/python_hook.ts";
import type { TestReport } from "../../../core/proof/runners/report.ts";
import { type CheckRun, junitPaths } from "../../../core/proof/trials.ts";
import { DISK } from "../disk.ts";
import { execute } from "../workspace/process.ts";
import { runProcess, type TrialPlace } from "./check_process.ts";

export interface CheckSettings {
  readonly timeout: number;
  readonly repeat: number;
  readonly signal: AbortSignal;
  /** Where the whole output of a failure is kept. */
  readonly log?: string;
}

/** `enclosed` is the command as it is to be run, in a jail if it needs one. */
export async function runCheck(
  command: string,
  enclosed: string,
  place: TrialPlace,
  settings: CheckSettings,
): Promise<CheckRun> {
  for (let round = 1;; round++) {
    const { exit, report } = await runOnce(enclosed, place, settings);
    const result = checkResult(command, exit, { timeout: settings.timeout, round, cwd: place.cwd, report });
    if (result.passed && round < settings.repeat && !settings.signal.aborted) continue;
    if (result.passed || !settings.log) return { result, report };
    writeFileSync(settings.log, exit.output, { mode: 0o600 });
    return { result: { ...result, log: settings.log }, report };
  }
}

async function runOnce(
  command: string,
  place: TrialPlace,
  { timeout, signal }: CheckSettings,
): Promise<{ exit: Exit; report?: TestReport }> {
  const folder = mkdtempSync(join(tmpdir(), "pi-gearbox-tests-"));
  try {
    const inherited = Object.fromEntries(
      Object.entries(process.env).map(([name, value = ""]) => [name, place.moved(value)]),
    );
    const { env, files } = reportingEnv(inherited, folder);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const began = join(folder, "began");
    writeFileSync(began, "");
    utimesSync(began, new Date(), new Date(Date.now() - 10));
    const exit = await runProcess(place.moved(command), { ...place, env: { ...inherited, ...env }, timeout, signal });
    const records = DISK.list(folder).map((name) => join(folder, name)).filter((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= MAX_OUTPUT_BYTES;
    }).map((path) => readFileSync(path, "utf8"));
    const paths = new Set(junitPaths(place.moved(command)).map((path) => resolve(place.cwd, path)));
    for (const path of paths) records.push(await writtenSince(began, path, place));
    return { exit, report: readTests(exit.output, records) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A file's text if it is newer than `mark`, or else nothing. It is read in the place, as an overlay hides it from here. */
async function writtenSince(mark: string, path: string, { prefix, cwd }: TrialPlace): Promise<string> {
  const tests = ["-type", "f", "-newer", mark, "-size", `-${MAX_OUTPUT_BYTES}c`];
  const [program, ...args] = [...prefix, "find", "-H", path, "-prune", ...tests, "-exec", "cat", "{}", ";"];
  return (await execute(program!, args, { cwd })).stdout.toString();
}

export function inProject(cwd: string): TrialPlace {
  return { cwd, prefix: [], moved: (text) => text };
}
