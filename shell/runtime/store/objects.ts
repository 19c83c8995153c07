/** Reading and copying git objects. */
import type { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { knownChanges, versionReader } from "../../../core/snapshots/coverage.ts";
import { modeChanges } from "../../../core/snapshots/modes.ts";
import type { Edit, Entry, FileChange, Snapshot } from "../../../core/snapshots/snapshot.ts";
import { paced } from "./disk.ts";
import { type Git, GitError, line } from "./git.ts";
import { fields, joinFields } from "./names.ts";
import { alternates, type Vault } from "./vault.ts";

const BATCH_BYTES = 32 * 1024 * 1024;

export async function entriesOf(git: Git, tree: string): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  await paced(fields(await git(["ls-tree", "-r", "-z", "--full-tree", tree])), (row) => {
    const tab = row.indexOf("\t");
    entries.set(row.slice(tab + 1), { kind: row.slice(0, 6), object: row.slice(row.indexOf(" ", 7) + 1, tab) });
  });
  return entries;
}

export async function addEntries(git: Git, entries: Iterable<readonly [string, Entry]>): Promise<void> {
  const input = joinFields(Array.from(entries, ([path, { kind, object }]) => `${kind} ${object}\t${path}`));
  await git(["update-index", "--add", "--replace", "-z", "--index-info"], { input });
}

export function writeTree(git: Git): Promise<string> {
  return line(git(["write-tree", "--missing-ok"]));
}

export function treeOf(vault: Vault, entries: Iterable<readonly [string, Entry]>): Promise<string> {
  return vault.withScratch(async (scratch) => {
    const git = vault.gitAt(scratch, `${scratch}/index`);
    await addEntries(git, entries);
    return writeTree(git);
  });
}

export type Content = { readonly path: string; readonly kind: string; readonly bytes: Buffer };

/** The contents of those `paths` that `entries` has, in batches that fit in memory. Rejects if any is lost. */
export async function contents(
  git: Git,
  entries: ReadonlyMap<string, Entry>,
  paths: readonly string[],
): Promise<AsyncIterable<Content[]>> {
  const files = paths.filter((path) => entries.has(path)).map((path) => ({ path, ...entries.get(path)! }));
  const ask = (option: string, some: typeof files): Promise<Buffer> =>
    git(["cat-file", option, "--buffer"], { input: some.map(({ object }) => `${object}\n`).join("") });
  const sizes = (await line(ask("--batch-check=%(objectsize)", files))).split("\n");
  if (sizes.some((size) => size.endsWith("missing"))) throw new Error("That snapshot has lost some of its files.");
  return (async function* (): AsyncGenerator<Content[]> {
    for (let start = 0, end = 0; start < files.length; start = end) {
      for (let total = 0; end < files.length && total < BATCH_BYTES; end++) total += Number(sizes[end]);
      const batch = files.slice(start, end);
      const output = await ask("--batch", batch);
      let at = 0;
      yield batch.map(({ path, kind }, i) => {
        const begin = output.indexOf("\n", at) + 1;
        at = begin + Number(sizes[start + i]) + 1;
        return { path, kind, bytes: output.subarray(begin, at - 1) };
      });
    }
  })();
}

/** All that differs, whether or not both sides covered it. */
export async function differences(git: Git, from: Snapshot, to: Snapshot): Promise<FileChange[]> {
  const output = from.tree === to.tree
    ? []
    : fields(await git(["diff-tree", "-r", "-z", "--name-status", "--no-renames", from.tree, to.tree]));
  const statuses = new Map<string, FileChange["status"]>(
    modeChanges(from.modes, to.modes).map((path) => [path, "changed"]),
  );
  for (let i = 0; i < output.length; i += 2) {
    statuses.set(output[i + 1]!, output[i] === "A" ? "added" : output[i] === "D" ? "deleted" : "changed");
  }
  return [...statuses.keys()].sort().map((path) => ({ path, status: statuses.get(path)! }));
}

/** The same, with each file's versions. */
export async function editsBetween(git: Git, from: Snapshot, to: Snapshot): Promise<Edit[]> {
  const output = from.tree === to.tree
    ? []
    : fields(await git(["diff-tree", "-r", "-z", "--no-renames", from.tree, to.tree]));
  const entries = new Map<string, (Entry | undefined)[]>();
  for (let i = 0; i < output.length; i += 2) {
    const words = output[i]!.slice(1).split(" ");
    entries.set(output[i + 1]!, [0, 1].map((n) => +words[n]! ? { kind: words[n]!, object: words[n + 2]! } : undefined));
  }
  const modesOnly = modeChanges(from.modes, to.modes).filter((path) => !entries.has(path));
  const held = modesOnly.length > 0 ? await entriesOf(git, to.tree) : undefined;
  for (const path of modesOnly) entries.set(path, [held!.get(path), held!.get(path)]);
  const [before, after] = [versionReader(from), versionReader(to)];
  return [...entries].map(([path, [a, b]]) => ({ path, before: before(path, a), after: after(path, b) }));
}

export async function changesBetween(git: Git, from: Snapshot, to: Snapshot): Promise<FileChange[]> {
  return knownChanges(await differences(git, from, to), from, to);
}

/** Copies what the store lacks of `trees` from the folders `lenders`. */
export async function copyObjects(vault: Vault, trees: readonly string[], lenders: readonly string[]): Promise<void> {
  const [lent, own] = [vault.git({ env: alternates(lenders) }), vault.git({ env: alternates([]) })];
  const input = await lent(["rev-list", "--objects", "--no-object-names", "--stdin"], {
    input: trees.join("\n") + "\n",
  });
  const missing = (await line(own(["cat-file", "--batch-check", "--buffer"], { input }))).match(/^\w+(?= missing$)/gm);
  if (!missing) return;
  const wanted = { input: missing.join("\n") + "\n" };
  const sizes = await line(lent(["cat-file", "--batch-check=%(objectsize:disk)", "--buffer"], wanted));
  if (sizes.split("\n").reduce((sum, size) => sum + Number(size), 0) > vault.room()) {
    throw new Error("The disk is too full.");
  }
  await lent(["pack-objects", "-q", "--window=0", vault.path("objects/pack/pack")], wanted);
}

/** Makes snapshots stand on their own, also those of a process that was killed. One whose lender lost objects is dropped. */
export async function repayLoans(vault: Vault): Promise<void> {
  for (const [id, lenders] of vault.loans()) {
    try {
      const tree = vault.find(id)?.tree;
      if (tree) await copyObjects(vault, [tree], lenders);
      // With no record yet, its owner is about to write one, or pruning will take the loan.
      if (tree) vault.remove(`loans/${id}`);
    } catch (error) {
      const lost = error instanceof GitError && /missing|bad (tree )?object|unable to read/.test(error.message);
      if (!lost || !existsSync(vault.path("loans", id))) continue;
      vault.remove("cache");
      vault.drop(id);
    }
  }
}
