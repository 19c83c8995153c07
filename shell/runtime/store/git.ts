/** Runs git so that no hook runs, and nothing in the user's environment redirects it. */
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import process from "node:process";
import { decode } from "./names.ts";

export interface GitOptions {
  readonly input?: Buffer | string;
  readonly env?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  /** Exit codes that are no failure. */
  readonly tolerated?: readonly number[];
  /** Reads the user's and the system's config, which is otherwise shut out. */
  readonly userConfig?: boolean;
  readonly onWarnings?: (stderr: string) => void;
}

export type Git = (args: readonly string[], options?: GitOptions) => Promise<Buffer>;

export class GitError extends Error {
  /** `code` is null if a signal ended git. */
  readonly code: number | null;

  constructor(code: number | null, stderr: string) {
    super(`git failed: ${stderr.trim().split("\n").slice(-2).join(" ")}`);
    this.code = code;
  }
}

export const QUIET: readonly string[] = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
  "protocol.allow=never",
].flatMap((setting) => ["-c", setting]);

export function environment(userConfig = false): Record<string, string | undefined> {
  const passed = ([name]: [string, unknown]): boolean =>
    !name.startsWith("GIT_") || (userConfig && /^GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$/.test(name));
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(passed)),
    ...userConfig ? {} : { GIT_CONFIG_NOSYSTEM: "1", HOME: "/dev/null", XDG_CONFIG_HOME: "/dev/null" },
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_FLUSH: "0",
    LC_ALL: "C",
  };
}

/** Git in the folder `cwd`, with `defaults` under the options of each call. */
export function gitIn(cwd: string, defaults: GitOptions = {}): Git {
  return (args, options) =>
    new Promise((resolve, reject) => {
      const { input, signal, tolerated, userConfig, onWarnings } = { ...defaults, ...options };
      signal?.throwIfAborted();
      const env = { ...environment(userConfig), ...defaults.env, ...options?.env };
      const child = spawn("git", [...QUIET, ...args], { cwd, env });
      const abort = (): void => (child.kill(), reject(signal?.reason));
      signal?.addEventListener("abort", abort);
      const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
      child.on("error", reject).on("close", (code) => {
        signal?.removeEventListener("abort", abort);
        const warnings = decode(Buffer.concat(stderr));
        if (code !== 0 && !tolerated?.includes(code ?? -1)) return reject(new GitError(code, warnings));
        onWarnings?.(warnings);
        resolve(Buffer.concat(stdout));
      });
      child.stdout.on("data", (chunk) => stdout.push(chunk));
      child.stderr.on("data", (chunk) => stderr.push(chunk));
      child.stdin.on("error", () => {}).end(input);
    });
}

export async function line(output: Promise<Buffer>): Promise<string> {
  return (await output).toString().replace(/\n$/, "");
}
