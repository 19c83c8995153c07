/**
 * Takes a snapshot. Git's index says which files changed since the last one. A file that is held stays held for as long
 * as it exists, even if it comes to be ignored.
 */
import { existsSync, rmSync } from "node:fs";
import { among, covers, foldersOf, gapsAt } from "../../../core/snapshots/coverage.ts";
import { isUsual, withExecute } from "../../../core/snapshots/modes.ts";
import { isTemporary } from "../../../core/snapshots/restore.ts";
import type { LeftOut, Modes, Snapshot } from "../../../core/snapshots/snapshot.ts";
import { admit } from "./admission.ts";
import { readCache, writeCache } from "./cache.ts";
import { attempt } from "../disk.ts";
import { paced, statOf } from "./disk.ts";
import { type Git, GitError } from "./git.ts";
import { fields, joinFields } from "./names.ts";
import { writeTree } from "./objects.ts";
import type { Project } from "./project.ts";
import { forget, survey } from "./survey.ts";
import { alternates, hash, type Vault } from "./vault.ts";

/** From so many files on, a file for each object is too slow: they are borrowed from the project, or go in one pack. */
const MANY = 500;
/** Allows for file systems that keep time in steps of two seconds. */
const RECENT = 2100;
const MAX_FAILURES = 200;

export interface Taken {
  readonly id: string;
  readonly snapshot: Snapshot;
  readonly leftOut: LeftOut[];
}

/** Paths to copy even if they are ignored, in one snapshot alone. Only those in the way count toward the limit. */
export interface Forced {
  readonly wanted: readonly string[];
  readonly inTheWay: readonly string[];
  /** Files that the target holds. They are copied even if they have become too large since. */
  readonly grown: ReadonlySet<string>;
}

export function take(vault: Vault, project: Project, signal?: AbortSignal, forced?: Forced): Promise<Taken> {
  return vault.withScratch(async (scratch) => {
    const start = Date.now();
    const { top } = project;
    const index = `${scratch}/index`;
    const cache = readCache(vault, index);
    const git = vault.gitAt(top, index, { signal });
    const found = await survey({ git, project, scratch, folders: cache.folders, signal });

    const closed = [...project.excluded, ...found.unreadable];
    const isClosed = among(closed);
    const isOpen = (path: string): boolean => !isClosed(path) && !isTemporary(path);
    const shut = cache.id && closed.some((path) => !cache.closed.includes(path))
      ? fields(await git(["ls-files", "-z"])).filter(isClosed)
      : [];
    const stale = [...new Set([...found.changed, ...cache.recent, ...shut])];
    const untracked = new Map(cache.untracked);
    for (const path of shut) untracked.delete(path);
    const known = new Set([...stale, ...cache.absent, ...forced?.wanted ?? []]);
    const fresh = forced
      ? [...new Set([...found.fresh, ...forced.inTheWay.filter((path) => !untracked.has(path))])]
      : found.fresh;
    const { files, gone, special, ...admitted } = await admit({
      top,
      room: vault.room(),
      known: [...known].filter(isOpen),
      fresh: fresh.filter((path) => !known.has(path) && isOpen(path)),
      grown: forced?.grown,
      untracked,
      checkouts: found.checkouts,
      signal,
    });

    // What is about to be overwritten must not depend on the project's repository even for a moment.
    const lenders = files.length - untracked.size >= MANY && !forced
      ? found.checkouts.flatMap(({ checkout }) => checkout.objects ?? [])
      : [];
    const packed = files.length >= MANY && lenders.length === 0;
    const writer = vault.gitAt(top, index, { signal, env: alternates(lenders) });
    await forget(git, stale);
    const failed = await copy(writer, files, packed, index);
    const touched = stale.length + files.length > 0 || !cache.id;

    // Modes are read after git has noted each file's times, so that the next snapshot sees any later change.
    const usual = vault.usualMode;
    const modes = new Map(cache.modes);
    for (const path of stale) modes.delete(path);
    const recent: string[] = [];
    const [tree] = await Promise.all([
      touched ? writeTree(writer) : cache.tree,
      paced(files, (path) => {
        if (failed.has(path)) return void untracked.delete(path);
        const stats = attempt(() => statOf(`${top}/${path}`));
        if (stats?.isFile() && !isUsual(stats.mode & 0o7777, usual)) modes.set(path, stats.mode & 0o7777);
        if (!stats || stats.ctimeMs > start - RECENT) recent.push(path);
      }, signal),
    ]);
    const { folders, folderModes } = await readFolders(top, [...cache.folders, ...foldersOf(files)], usual);

    const leftOut = [
      ...admitted.leftOut,
      ...[...found.unreadable, ...[...failed].filter((path) => existsSync(`${top}/${path}`))]
        .map((path): LeftOut => ({ path, why: "unreadable" })),
    ].filter(({ path }) => !among(project.excluded)(path));
    const gaps = [...found.ignored, ...special, ...failed, ...gapsAt([...closed, ...leftOut.map(({ path }) => path)])];
    // A folder becomes one gap when its last held file goes, which shows only in the next snapshot.
    const [isCovered, wasHeld] = [covers({ gaps, absent: [] }), new Set(stale)];
    const absent = gone.filter((path) => forced || wasHeld.has(path) || !isCovered(path));
    const snapshot = { tree, modes: sorted(modes), folderModes, gaps, absent };

    // What an undo may delete must not be blurred by other moments with the same files.
    const id = hash(JSON.stringify([tree, snapshot.modes, forced && [gaps, absent]]));
    signal?.throwIfAborted();
    vault.keep(id, snapshot, lenders);
    if (!forced && (touched || absent.length !== cache.absent.length || closed.join() !== cache.closed.join())) {
      writeCache(
        vault,
        { id, tree, modes: snapshot.modes, folders, untracked: [...untracked], recent, absent, closed },
        index,
      );
    }
    return { id, snapshot, leftOut };
  });
}

/** Returns the files that git could not read. It gives up at the first, as when one goes while it looks. */
async function copy(git: Git, files: readonly string[], packed: boolean, index: string): Promise<Set<string>> {
  const args = [...packed ? ["-c", "core.bigFileThreshold=1"] : [], "update-index", "--add", "--remove", "--replace"];
  const failed = new Set<string>();
  const batches = files.length > 0 ? [files] : [];
  for (const batch of batches) {
    try {
      await git([...args, "-z", "--stdin"], { input: joinFields(batch) });
    } catch (error) {
      const isOneFile = error instanceof GitError && !/No space left|quota/.test(error.message);
      if (!isOneFile || batches.length > MAX_FAILURES) throw error;
      // A file that shrinks while it is mapped into memory kills git, which leaves its lock.
      rmSync(`${index}.lock`, { force: true });
      const half = batch.length >> 1;
      if (half > 0) batches.push(batch.slice(0, half), batch.slice(half));
      else failed.add(batch[0]!);
    }
  }
  return failed;
}

async function readFolders(
  top: string,
  paths: readonly string[],
  usual: number,
): Promise<{ folders: string[]; folderModes: Modes }> {
  const folders: string[] = [];
  const modes = new Map<string, number>();
  await paced(new Set(paths), (path) => {
    const stats = attempt(() => statOf(`${top}/${path}`));
    if (!stats?.isDirectory()) return;
    folders.push(path);
    if ((stats.mode & 0o7777) !== withExecute(usual, true)) modes.set(path, stats.mode & 0o7777);
  });
  return { folders, folderModes: sorted(modes) };
}

function sorted(modes: ReadonlyMap<string, number>): Modes {
  return [...modes].sort(([a], [b]) => a < b ? -1 : 1);
}
