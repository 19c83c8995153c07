/** Turns a tree as git commits it into a snapshot, whose files are as a checkout has them. */
import { among, foldersOf, gapsAt } from "../../../core/snapshots/coverage.ts";
import { SUBMODULE } from "../../../core/snapshots/modes.ts";
import type { Entry, Snapshot } from "../../../core/snapshots/snapshot.ts";
import { shortPath } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { statOf } from "./disk.ts";
import { type Git, gitIn, line } from "./git.ts";
import { fields, joinFields } from "./names.ts";
import { entriesOf, treeOf, writeTree } from "./objects.ts";
import type { Checkout, Project } from "./project.ts";
import { ignoredBy } from "./rules.ts";
import { alternates, type Vault } from "./vault.ts";

interface Work {
  readonly vault: Vault;
  readonly project: Project;
  /** The files of a snapshot just taken. */
  readonly held: ReadonlyMap<string, Entry>;
  readonly entries: Map<string, Entry>;
  readonly uncovered: string[];
  /** Format 1 noted a submodule's commit, but nothing of the changes in it. */
  readonly formatOne: boolean;
}

export async function resolveTree(checkout: Checkout, revision: string): Promise<string | undefined> {
  const parse = (name: string): Promise<string> =>
    line(checkout.git({ tolerated: [1, 128] })(["rev-parse", "-q", "--verify", "--end-of-options", name]));
  if (revision.startsWith("-") || revision.includes("\0")) return undefined;
  // In two steps, as a suffix would become part of the path in `HEAD:folder`.
  const object = await parse(revision);
  return /^\w+$/.test(object) && await parse(`${object}^{tree}`) || undefined;
}

/** `now` is a snapshot just taken. The tree's objects are in the project, or for format 1 in the store. */
export async function checkedOut(
  { vault, project, now, tree, formatOne }: {
    vault: Vault;
    project: Project;
    now: Snapshot;
    tree: string;
    formatOne: boolean;
  },
): Promise<Snapshot> {
  const held = await entriesOf(vault.git(), now.tree);
  const work: Work = { vault, project, held, entries: new Map(), uncovered: [...project.excluded], formatOne };
  await addTree(work, await project.checkout(), tree);
  const isExcluded = among(project.excluded);
  const entries = new Map([...work.entries].filter(([path]) => !isExcluded(path)));
  const others = [...held.keys()].filter((path) => !entries.has(path));
  return {
    tree: await treeOf(vault, entries),
    modes: null,
    folderModes: now.folderModes,
    gaps: [...now.gaps, ...gapsAt(work.uncovered), ...formatOne ? await unseenByFormatOne(work, others) : []],
    absent: [],
  };
}

async function addTree(work: Work, checkout: Checkout | undefined, tree: string): Promise<void> {
  const { vault, project, held, entries, uncovered, formatOne } = work;
  const [root, folder, prefix] = checkout
    ? [checkout.root, checkout.folder, checkout.prefix]
    : [project.top, project.top, ""];
  const inside = folder === root ? "" : `${shortPath(folder, root)}/`;
  const submodules = await vault.withScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: `${scratch}/index`, ...formatOne && alternates([vault.path("objects")]) };
    const git = checkout ? await filtering(checkout, env) : vault.gitAt(root, env.GIT_INDEX_FILE);
    await git(["read-tree", tree]);
    await git(["update-index", "-q", "--ignore-submodules", "--refresh"], { tolerated: [1] });
    const [all, dirty, marks] = await Promise.all([
      entriesOf(git, tree),
      git(["diff-files", "-z", "--name-only", "--ignore-submodules", "--no-relative"]).then(fields),
      checkout?.git({ tolerated: [128] })(["ls-files", "-z", "-t"]).then(fields),
    ]);
    const isDirty = new Set(dirty);
    const sparse = new Set(marks?.filter((mark) => mark.startsWith("S")).map((mark) => prefix + mark.slice(2)));
    const [submodules, needed]: [[string, string][], string[]] = [[], []];
    for (const [name, { kind, object }] of all) {
      if (!name.startsWith(inside)) continue;
      const path = prefix + name.slice(inside.length);
      if (kind === SUBMODULE) submodules.push([path, object]);
      else if (sparse.has(path) && !held.has(path)) uncovered.push(path);
      else if (isDirty.has(name)) needed.push(name.slice(inside.length));
      // Filters do not always lead back to the same bytes, so a file that git finds untouched is taken as it is.
      else if (held.has(path)) entries.set(path, held.get(path)!);
      else uncovered.push(path);
    }
    if (needed.length === 0) return submodules;
    const input = joinFields(needed);
    await git(["checkout-index", `--prefix=${scratch}/files/`, "-z", "--stdin"], { input });
    const raw = vault.gitAt(`${scratch}/files/${inside}`, `${scratch}/raw`);
    await raw(["update-index", "--add", "-z", "--stdin"], { input });
    for (const [name, entry] of await entriesOf(raw, await writeTree(raw))) entries.set(prefix + name, entry);
    return submodules;
  });
  for (const [path, commit] of submodules) {
    const inner = formatOne ? undefined : await project.checkout(path);
    const innerTree = inner && await resolveTree(inner, commit);
    if (innerTree) await addTree(work, inner, innerTree);
    else uncovered.push(path);
  }
}

/** Git with the filters that a checkout would run. Those of a repository that git does not trust are turned off. */
async function filtering(checkout: Checkout, env: Record<string, string>): Promise<Git> {
  const git = checkout.git({ env, userConfig: true });
  const trusted = await line(gitIn(checkout.root)(["rev-parse", "--git-dir"], { userConfig: true, tolerated: [128] }));
  const filters = trusted
    ? []
    : fields(await git(["config", "-z", "--name-only", "--get-regexp", "^filter\\."], { tolerated: [1] }));
  const settings = [...filters.map((name) => `${name}=`), "core.sparseCheckout=false", "core.ignoreStat=false"];
  if (filters.some((name) => name.includes("="))) throw new Error("Git does not trust this repository.");
  return (args, options) => git([...settings.flatMap((setting) => ["-c", setting]), ...args], options);
}

/** Format 1 kept no list of what it left out. That was what its rules ignored, and all in nested repositories. */
async function unseenByFormatOne(work: Work, paths: readonly string[]): Promise<string[]> {
  const nested = [...foldersOf(paths)].filter((folder) => attempt(() => statOf(`${work.project.top}/${folder}/.git`)));
  return [...await ignoredBy(work, paths), ...gapsAt(nested)];
}
