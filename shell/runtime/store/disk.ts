/** Small things done to files. */
import type { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import { lstatSync, readdirSync, renameSync, type Stats, writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { join } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { decode, native } from "./names.ts";

const SLICE = 10;

/** Undefined if nothing is there. Throws if that cannot be told. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(native(path), { throwIfNoEntry: false });
  } catch (error) {
    if (["ENOTDIR", "ENOENT", "ELOOP"].includes((error as { code: string }).code)) return undefined;
    throw error;
  }
}

export function isFolder(path: string): boolean {
  return attempt(() => statOf(path))?.isDirectory() ?? false;
}

export function namesIn(folder: string): string[] {
  return readdirSync(native(folder), { encoding: "buffer" }).map(decode);
}

/** A reader sees the old content or the new, never a part. */
export function writeWhole(path: string, content: string | Buffer, scratch: string): void {
  const temporary = join(scratch, randomUUID());
  writeFileSync(temporary, content, { mode: 0o600 });
  renameSync(temporary, path);
}

/** Synchronous calls are several times faster than promises, so a long run of them pauses every few milliseconds. */
export async function paced<T>(items: Iterable<T>, action: (item: T) => void, signal?: AbortSignal): Promise<void> {
  let [count, pause] = [0, performance.now() + SLICE];
  for (const item of items) {
    action(item);
    if (++count % 16 > 0 || performance.now() < pause) continue;
    await setImmediate();
    signal?.throwIfAborted();
    pause = performance.now() + SLICE;
  }
}

/** Calls `visit` for `path` and all below it, folders first, through no link. A folder that cannot be listed is `closed`. */
export function walk(
  path: string,
  visit: (path: string, stats: Stats, closed: boolean) => void,
  signal?: AbortSignal,
): Promise<void> {
  const queue = [path];
  return paced(queue, (path) => {
    const stats = attempt(() => statOf(path));
    const names = stats?.isDirectory() ? attempt(() => namesIn(path)) : [];
    if (stats) visit(path, stats, !names);
    for (const name of names ?? []) queue.push(`${path}/${name}`);
  }, signal);
}
