/** Applies the limits to the files that a snapshot is about to copy. */
import { accessSync, constants, type Stats } from "node:fs";
import process from "node:process";
import { foldersOf } from "../../../core/snapshots/coverage.ts";
import { MAX_FILE_BYTES, type Weighed, withinCount, withinSize, withinSpace } from "../../../core/snapshots/limits.ts";
import type { LeftOut } from "../../../core/snapshots/snapshot.ts";
import { attempt } from "../disk.ts";
import { paced, statOf } from "./disk.ts";
import { native } from "./names.ts";
import type { Survey } from "./survey.ts";

export interface Admitted {
  readonly files: readonly string[];
  /** Paths where no file or link is. */
  readonly gone: readonly string[];
  /** Sockets, pipes and devices. */
  readonly special: readonly string[];
  readonly leftOut: readonly LeftOut[];
}

/** `untracked` has the sizes of the untracked files that are held, and is brought up to date. */
export async function admit(
  { top, room, known, fresh, grown, untracked, checkouts, signal }: {
    top: string;
    room: number;
    known: readonly string[];
    fresh: readonly string[];
    grown?: ReadonlySet<string>;
    untracked: Map<string, number>;
    checkouts: Survey["checkouts"];
    signal?: AbortSignal;
  },
): Promise<Admitted> {
  const trackerOf = (path: string) => checkouts.find(({ files }) => files.has(path))?.checkout;
  for (const path of untracked.keys()) if (trackerOf(path)) untracked.delete(path);
  const [tracked, others, large]: [Weighed[], Weighed[], Weighed[]] = [[], [], []];
  const [gone, special, leftOut]: [string[], string[], LeftOut[]] = [[], [], []];
  const user = process.getuid?.();

  const weigh = async (paths: readonly string[]): Promise<void> => {
    // What lies behind a link is not the project's file.
    const real = new Set([""]);
    await paced(foldersOf(paths), (folder) => {
      if (real.has(parentOf(folder)) && attempt(() => statOf(`${top}/${folder}`)?.isDirectory())) real.add(folder);
    }, signal);
    await paced(paths, (path) => {
      untracked.delete(path);
      try {
        const stats = real.has(parentOf(path)) ? statOf(`${top}/${path}`) : undefined;
        if (!stats || stats.isDirectory()) gone.push(path);
        else if (!stats.isFile() && !stats.isSymbolicLink()) special.push(path);
        else {
          if (mayBeClosed(stats, user)) accessSync(native(`${top}/${path}`), constants.R_OK);
          (stats.size > MAX_FILE_BYTES ? large : trackerOf(path) ? tracked : others).push([path, stats.size]);
        }
      } catch {
        leftOut.push({ path, why: "unreadable" });
      }
    }, signal);
  };

  // The count needs no look at the files, which spares one at each of a great many.
  const [freshTracked, freshOthers]: [string[], string[]] = [[], []];
  for (const path of fresh) (trackerOf(path) ? freshTracked : freshOthers).push(path);
  await weigh(known.concat(freshTracked));
  const counted = withinCount(freshOthers, untracked.size + others.length);
  await weigh(counted.kept);
  for (const [path, size] of large) {
    if (await trackerOf(path)?.holds(path, size, signal)) tracked.push([path, size]);
    else if (grown?.has(path)) others.push([path, size]);
    else leftOut.push({ path, why: "size" });
  }
  const sized = withinSize(others, [...untracked.values()].reduce((sum, size) => sum + size, 0));
  const spaced = withinSpace(tracked.concat(sized.kept), room);

  const files = spaced.kept.map(([path]) => path);
  const sizes = new Map(sized.kept);
  for (const path of files) if (sizes.has(path)) untracked.set(path, sizes.get(path)!);
  return { files, gone, special, leftOut: leftOut.concat(counted.leftOut, sized.leftOut, spaced.leftOut) };
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

function mayBeClosed(stats: Stats, user: number | undefined): boolean {
  return stats.isFile() && !(stats.mode & (stats.uid === user ? 0o400 : 0o004));
}
