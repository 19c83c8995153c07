/** Runs one check, in bounded time and memory, and leaves no process behind. */
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { type Exit, MAX_OUTPUT_BYTES, TAIL_LENGTH } from "../../../core/loop/check.ts";
import { attempt, DISK } from "../disk.ts";

/** Room for colour codes and wide characters. */
const KEPT_BYTES = TAIL_LENGTH * 8;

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

export async function runCheck(command: string, cwd: string, timeout: number, signal: AbortSignal): Promise<Exit> {
  const mark = randomUUID();
  const env = { ...process.env, PI_GEARBOX_CHECK: mark };
  const child = spawn("bash", ["-o", "pipefail", "-c", `exec 2>&1; ${command}`], {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  await once(child, "spawn");
  const pid = child.pid!;
  // If the host is killed, this one's input closes, and it ends the check in the host's place.
  const undertaker = spawn("bash", ["-c", `read -r; kill -KILL -- -${pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  }).on("error", () => {});

  let output = Buffer.alloc(0);
  let printed = 0;
  let ended: Exit["ended"];
  const stop = (why?: Exit["ended"]): void => {
    ended ??= why;
    kill(-pid);
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk: Buffer) => {
      output = Buffer.concat([output, chunk.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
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
  return { status: code ?? killedBy, ended, leftProcesses, output: output.toString() };
}
