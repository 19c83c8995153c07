/** The file system, as the guard and the config need to see it. */
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import type { Disk } from "../../core/bash/command.ts";
import { MAX_FILE_BYTES, tooLarge } from "../../core/util/file_limit.ts";

const MAX_LINKS = 40;

/** The result of `action`, or undefined if it throws. For questions whose failure just means "no". */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The path with a leading `~` as the user's home. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

/** The path with its links resolved. Also resolves a path that does not exist yet, and a link that dangles: a write through it creates its target. */
export function realPath(path: string, links = 0): string {
  const real = existsSync(path) ? attempt(() => realpathSync.native(path)) : undefined;
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = realPath(dirname(path), links);
  const here = join(folder, basename(path));
  const target = links < MAX_LINKS
    ? attempt(() => lstatSync(here, { throwIfNoEntry: false }) && readlinkSync(here))
    : undefined;
  return target === undefined ? here : realPath(target.startsWith("/") ? target : `${folder}/${target}`, links + 1);
}

/** The real disk, for `classifyCommand` to follow links and globs on. */
export const DISK: Disk = {
  realPath: (path) => realPath(path),
  isDirectory: (path) => attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false,
  list: (path) => attempt(() => listFolder(path)) ?? [],
};

/** The names in a folder, and none if there is no such folder. Throws if there is one that cannot be read. */
export function listFolder(path: string): string[] {
  return existsSync(path) ? readdirSync(path) : [];
}

/** The text of a file that a user wrote, or undefined if there is none. Throws an error that names the file. */
export function readText(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error(`${path}: expected a file.`);
  if (stats.size > MAX_FILE_BYTES) throw new Error(tooLarge(path));
  const bytes = readFileSync(path);
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  if (text === undefined || text.includes("\0")) throw new Error(`${path}: this is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

/** Writes a file that only the user can read, so that a reader finds either the old content or the new. */
export function writePrivately(path: string, text: string): void {
  const draft = `${path}.${process.pid}.new`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, text, { mode: 0o600 });
  renameSync(draft, path);
}
