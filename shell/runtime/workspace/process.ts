/** Short-lived helper processes. */
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import process from "node:process";

export interface Finished {
  readonly code: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export interface Options {
  readonly cwd: string;
  readonly input?: string | Buffer;
  readonly env?: Readonly<Record<string, string>>;
  readonly timeout?: number;
  readonly signal?: AbortSignal;
}

/** Runs a program with no shell in between. Rejects only if it cannot be started. */
export function execute(
  program: string,
  args: readonly string[],
  { cwd, input = "", env, timeout, signal }: Options,
): Promise<Finished> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, timeout, signal });
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on("data", (chunk) => stdout.push(chunk));
    child.stderr.on("data", (chunk) => stderr.push(chunk));
    child.on("error", reject);
    child.on(
      "close",
      (code) => resolve({ code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}
