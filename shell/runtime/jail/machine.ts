/** Looks at the machine, for a jail's layout. */
import { accessSync, constants, existsSync, lstatSync, readFileSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import process from "node:process";
import type { Machine } from "../../../core/guard/jail_layout.ts";
import type { Site } from "../../../core/guard/rules.ts";
import { attempt, DISK, realPath } from "../disk.ts";
import { gitDirs } from "../setup.ts";

export const ON_MAC: boolean = process.platform === "darwin";

export function machineOf(
  { project: [root] }: Site,
  ignored: readonly string[],
  gitControls: readonly string[],
): Machine {
  return {
    disk: DISK,
    exists: existsSync,
    mounts: mountPoints,
    sockets: boundSockets,
    gitDirs: () => existsSync(join(root, ".git")) ? gitDirs(root) : [],
    ignored,
    gitControls,
    env: process.env,
    asRoot: process.getuid?.() === 0,
    onMac: ON_MAC,
  };
}

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find((path) =>
    existsSync(path) && attempt(() => (accessSync(path, constants.X_OK), true))
  );
}

/** The text of one of the kernel's files, which is empty on a system that lacks it. */
export function kernelFile(path: string): string {
  return attempt(() => readFileSync(path, "utf8")) ?? "";
}

export function mountPoints(): string[] {
  return kernelFile("/proc/self/mountinfo").split("\n").map((row) =>
    row.split(" ")[4]?.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8))) ?? ""
  );
}

/** A socket bound by a relative name has to be sought in every working directory. */
function boundSockets(thorough: boolean): string[] {
  const names = new Set(kernelFile("/proc/net/unix").match(/(?<=^[\da-f]+:(?: +\w+){6} )[^@\n].*/gm));
  const paths = [...names].flatMap((name) =>
    isAbsolute(name) ? [name] : thorough ? DISK.list("/proc").map((pid) => `/proc/${pid}/cwd/${name}`) : []
  );
  const sockets = paths.filter((path) => attempt(() => lstatSync(path, { throwIfNoEntry: false })?.isSocket()));
  return [...new Set(sockets.map((path) => realPath(path)))];
}
