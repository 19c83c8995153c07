/** Works out a restore, and copies all that it would destroy. */
import { among, foldersAbove } from "../../../core/snapshots/coverage.ts";
import { isSafePath, planChanges } from "../../../core/snapshots/restore.ts";
import type { FileChange, Snapshot } from "../../../core/snapshots/snapshot.ts";
import { paced, statOf, walk } from "./disk.ts";
import { differences, entriesOf } from "./objects.ts";
import type { Project } from "./project.ts";
import { take } from "./take.ts";
import type { Vault } from "./vault.ts";

export interface Plan {
  present: string;
  changes: FileChange[];
  blocked: string[];
}

/** `now` is a snapshot just taken. */
export async function plan(
  { vault, project, now, target, paths, signal }: {
    vault: Vault;
    project: Project;
    now: Snapshot;
    target: Snapshot;
    paths?: readonly string[];
    signal?: AbortSignal;
  },
): Promise<Plan> {
  const git = vault.git({ signal });
  const statuses = new Map((await differences(git, now, target)).map(({ path, status }) => [path, status]));
  const isExcluded = among(project.excluded);
  const asked = (paths ?? [...statuses.keys(), ...target.absent]).filter((path) =>
    isSafePath(path) && !isExcluded(path)
  );

  const wanted = new Map<string, string[]>();
  const folders: string[] = [];
  await paced(asked, (path) => {
    const found = occupant(project.top, path);
    const isNew = statuses.get(path) === "added";
    if (found === "folder" && isNew) folders.push(path);
    wanted.set(path, typeof found === "object" && (isNew || found.path === path) ? [found.path] : []);
  }, signal);
  for (const folder of folders) {
    await walk(`${project.top}/${folder}`, (path, stats, closed) => {
      if (closed || !stats.isDirectory()) wanted.get(folder)!.push(path.slice(project.top.length + 1));
    }, signal);
  }

  const grown = new Set(paths?.filter((path) => statuses.get(path) === "added"));
  const forced = { wanted: asked, inTheWay: [...wanted.values()].flat().filter(isSafePath), grown };
  const present = await take(vault, project, signal, forced);
  const [entries, changes] = await Promise.all([
    entriesOf(git, present.snapshot.tree),
    differences(git, present.snapshot, target),
  ]);
  return {
    present: present.id,
    ...planChanges({ wanted, differences: changes, held: new Set(entries.keys()), target }),
  };
}

/** The first thing on the way to `path` that is no folder, or cannot be looked at. */
function occupant(top: string, path: string): { path: string } | "folder" | "nothing" {
  for (const step of [...foldersAbove(path), path]) {
    try {
      const stats = statOf(`${top}/${step}`);
      if (!stats) return "nothing";
      if (!stats.isDirectory()) return { path: step };
    } catch {
      return { path: step };
    }
  }
  return "folder";
}
