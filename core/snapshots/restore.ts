/** What a restore may do, and in which order. */
import { covers, foldersAbove, foldersOf } from "./coverage.ts";
import type { Coverage, FileChange } from "./snapshot.ts";

/** A file is written under this name, with the process's id after it, and then renamed. */
export const TEMPORARY = ".gearbox-restoring-";

export function isTemporary(path: string): boolean {
  return path.startsWith(TEMPORARY, path.lastIndexOf("/") + 1);
}

/**
 * Chooses among `differences`, which lead from the present to the target. `wanted` has each path to put back, with
 * what is on disk in its place or in its way. A path is touched only if the present holds all of that.
 */
export function planChanges(
  { wanted, differences, held, target }: {
    wanted: ReadonlyMap<string, readonly string[]>;
    differences: readonly FileChange[];
    held: ReadonlySet<string>;
    target: Coverage;
  },
): { changes: FileChange[]; blocked: string[] } {
  const statuses = new Map(differences.map(({ path, status }) => [path, status]));
  const known = covers(target);
  const chosen = new Set<string>();
  const blocked: string[] = [];
  for (const [path, inTheWay] of wanted) {
    const status = statuses.get(path);
    if (status === "added") {
      if (inTheWay.every((other) => held.has(other))) [path, ...inTheWay].forEach((each) => chosen.add(each));
      else blocked.push(path);
    } else if (status === "changed" || (status === "deleted" && known(path))) chosen.add(path);
    else if (!held.has(path) && inTheWay.includes(path) && known(path)) blocked.push(path);
  }
  return { changes: differences.filter(({ path }) => chosen.has(path)), blocked };
}

/** Deletions come first, as they make way. Then go the folders that they emptied, innermost first. */
export function restoreSteps(
  changes: readonly FileChange[],
): { remove: string[]; write: string[]; folders: string[]; emptied: string[] } {
  const remove = changes.filter(({ status }) => status === "deleted").map(({ path }) => path);
  const write = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
  const folders = foldersOf(write);
  const emptied = [...foldersOf(remove)].filter((folder) => !folders.has(folder)).reverse();
  return { remove, write, folders: [...folders], emptied };
}

/** Whether a path from a stored plan stays inside the covered folder, and out of every repository's own files. */
export function isSafePath(path: string): boolean {
  return !/(^|\/)(\.{0,2}|\.git)(\/|$)/i.test(path);
}

/** Finds the one of `paths` that a file system which ignores case and Unicode form would take a path for. */
export function twins(paths: readonly string[]): (path: string) => string | undefined {
  const fold = (path: string): string => path.normalize().toLowerCase();
  const byFold = new Map(paths.map((path) => [fold(path), path]));
  return (path) => byFold.get(fold(path));
}

/** A folder that a restore empties is removed, unless the user stands in it or the target had files there. */
export function staysWhenEmpty(cwd: string, targetFiles: Iterable<string>): (folder: string) => boolean {
  const needed = new Set([...foldersAbove(`${cwd}/`), ...foldersOf(targetFiles)]);
  return (folder) => needed.has(folder);
}
