/** Runs one check, in bounded time and memory, and leaves no process behind. */
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { type Exit, MAX_OUTPUT_BYTES } from "../../../core/loop/check.ts";
import { attempt, DISK } from "../disk.ts";

/** Where a command is run: in the project itself, or in a trial's place. */
export interface TrialPlace {
  readonly cwd: string;
  /** The words that go before it. */
  readonly prefix: readonly string[];
  /** Turns the project's path, in a command or a variable, into the place's. */
  moved(text: string): string;
}

/** If the host is killed, this script's input closes, and it ends the check in the host's place. */
const UNDERTAKER = `read -r; kill -KILL -- "-$1"
  for file in $(grep -lsF "$2" /proc/[0-9]*/environ); do pid=\${file#/proc/}; kill -KILL "\${pid%/*}"; done`;

function kill(pid: number): boolean {
  return attempt(() => process.kill(pid, "SIGKILL")) ?? false;
}

/** Ends the check's process group and, on Linux, those that left the group but still carry its mark. */
function endAll(pid: number, mark: string): boolean {
  const marked = DISK.list("/proc").filter((name) =>
    /^\d+$/.test(name) && attempt(() => readFileSync(`/proc/${name}/environ`).includes(mark))
  );
  return [-pid, ...marked.map(Number)].map(kill).includes(true);
}

export async function runProcess(
  command: string,
  { cwd, prefix, env: given = process.env, timeout, signal }: TrialPlace & {
    env?: Record<string, string | undefined>;
    timeout: number;
    signal: AbortSignal;
  },
): Promise<Exit> {
  const mark = randomUUID();
  const env = { ...given, PI_GEARBOX_CHECK: mark };
  const [program, ...args] = [...prefix, "bash", "-o", "pipefail", "-c", `exec 2>&1; ${command}`];
  const child = spawn(program!, args, {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  await once(child, "spawn");
  const pid = child.pid!;
  const undertaker = spawn("bash", ["-c", UNDERTAKER, "bash", String(pid), mark], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  }).on("error", () => {});

  const chunks: Buffer[] = [];
  let printed = 0;
  let ended: Exit["ended"];
  const stop = (why?: Exit["ended"]): void => {
    ended ??= why;
    kill(-pid);
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk: Buffer) => {
      if (!ended) chunks.push(chunk);
      if ((printed += chunk.length) > MAX_OUTPUT_BYTES) stop("output");
    });
  }
  const timer = setTimeout(stop, timeout, "timeout");
  const cancel = (): void => stop();
  signal.addEventListener("abort", cancel);
  if (signal.aborted) cancel();
  const closed = once(child, "close");

  const [code, killedBy] = await once(child, "exit");
  clearTimeout(timer);
  signal.removeEventListener("abort", cancel);
  const leftProcesses = endAll(pid, mark);
  undertaker.kill("SIGKILL");
  // Something that got away could hold the pipe open for ever.
  await Promise.race([closed, sleep(500, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  // Of a runaway's output, only the end is worth reading.
  const output = Buffer.concat(ended === "output" ? chunks.slice(-2) : chunks).toString();
  return { status: code ?? killedBy, ended, leftProcesses, output };
}
