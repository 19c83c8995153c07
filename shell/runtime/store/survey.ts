/** Finds the files that a snapshot has to look at. */
import { existsSync, writeFileSync } from "node:fs";
import { ignoredGaps } from "../../../core/snapshots/coverage.ts";
import { isFolder } from "./disk.ts";
import type { Git } from "./git.ts";
import { encode, fields, joinFields } from "./names.ts";
import { addEntries } from "./objects.ts";
import type { Checkout, Project, Tracked } from "./project.ts";

const PLACEHOLDER = { kind: "100644", object: "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391" };

export interface Survey {
  /** Held files that may have changed or gone. */
  readonly changed: readonly string[];
  /** Files that are not held yet, and are tracked or not ignored. */
  readonly fresh: readonly string[];
  readonly ignored: readonly string[];
  /** Folders that could not be listed. */
  readonly unreadable: readonly string[];
  readonly checkouts: readonly (Tracked & { readonly checkout: Checkout })[];
}

export async function forget(git: Git, paths: readonly string[]): Promise<void> {
  if (paths.length > 0) await git(["update-index", "--force-remove", "-z", "--stdin"], { input: joinFields(paths) });
}

/** `git` has the store's index, and `folders` are those that hold its files. */
export async function survey(
  { git, project, scratch, folders, signal }: {
    git: Git;
    project: Project;
    scratch: string;
    folders: readonly string[];
    signal?: AbortSignal;
  },
): Promise<Survey> {
  writeFileSync(`${scratch}/rules`, encode(await project.rules()));
  const others = ["ls-files", "-z", "-o", `--exclude-from=${scratch}/rules`, "--exclude-per-directory=.gitignore"];
  let unreadable: string[] = [];
  const onWarnings = (text: string): void => {
    unreadable = text.match(/(?<=^warning: could not open directory ').*(?=\/': Permission denied$)/gm) ?? [];
  };
  const list = async (): Promise<string[][]> =>
    (await Promise.all([git(others, { onWarnings }), git([...others, "-i", "--directory"])])).map(fields);

  let [changed, [fresh = [], ignored = []]] = await Promise.all([
    git(["diff-files", "-z", "--name-only"]).then(fields),
    list(),
    project.checkout().then((checkout) => checkout?.tracked(signal)),
  ]);
  // Git does not name a folder that stands where its index has a file.
  const replaced = changed.filter((path) => isFolder(`${project.top}/${path}`));
  if (replaced.length > 0) [fresh = [], ignored = []] = await forget(git, replaced).then(list);

  // Git enters a nested repository only if the index has a file in there.
  const entered = new Set<string>();
  while (true) {
    const nested = fresh.filter((path) => path.endsWith("/") && !entered.has(path.slice(0, -1)));
    if (nested.length === 0) break;
    for (const path of nested) entered.add(path.slice(0, -1));
    await addEntries(git, nested.map((path) => [`${path}.gearbox-placeholder`, PLACEHOLDER]));
    [fresh = [], ignored = []] = await list();
  }
  await forget(git, [...entered].map((path) => `${path}/.gearbox-placeholder`));

  const checkouts = [];
  const roots = new Set(["", ...entered, ...folders.filter((path) => existsSync(`${project.top}/${path}/.git`))]);
  for (const root of roots) {
    const checkout = await project.checkout(root);
    if (!checkout) continue;
    const tracked = await checkout.tracked(signal);
    checkouts.push({ ...tracked, checkout });
    for (const path of tracked.submodules) roots.add(path);
  }

  ignored = ignoredGaps(ignored);
  fresh = [...fresh.filter((path) => !path.endsWith("/")), ...checkouts.flatMap((each) => trackedIn(ignored, each))];
  return { changed, fresh, ignored, unreadable, checkouts };
}

/** The files that were added to a repository in spite of the rules. */
function trackedIn(ignored: readonly string[], { files, folders }: Tracked): string[] {
  const inside = ignored.filter((path) => path.endsWith("/") && folders.has(path.slice(0, -1)));
  return [
    ...ignored.filter((path) => files.has(path)),
    ...inside.length > 0 ? [...files].filter((path) => inside.some((folder) => path.startsWith(folder))) : [],
  ];
}
