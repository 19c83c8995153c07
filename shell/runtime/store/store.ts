/** A private store of a project's snapshots, outside the project, and the restoring of files from them. */
import type { Buffer } from "node:buffer";
import { mkdirSync } from "node:fs";
import { among, excludedIn, watchedGaps } from "../../../core/snapshots/coverage.ts";
import { MAX_STAMPS } from "../../../core/snapshots/limits.ts";
import type { Edit, FileChange, LeftOut, OnDisk, Snapshot, Stamp } from "../../../core/snapshots/snapshot.ts";
import { basename, join } from "../../../core/util/path.ts";
import { attempt, realPath } from "../disk.ts";
import { adopt, adoptFromOthers } from "./adoption.ts";
import { blend } from "./blend.ts";
import { statOf } from "./disk.ts";
import { bashWord, fields } from "./names.ts";
import { changesBetween, contents, editsBetween, entriesOf, repayLoans, treeOf } from "./objects.ts";
import { type Plan, plan } from "./plan.ts";
import { findTop, Project } from "./project.ts";
import { prune, sizeOf } from "./pruning.ts";
import { clearLitter, extract, restore } from "./restore.ts";
import { checkedOut, resolveTree } from "./revision.ts";
import { exposedBy } from "./rules.ts";
import { take, type Taken } from "./take.ts";
import { hash, Vault } from "./vault.ts";

export interface StoreOptions {
  /** Holds the stores of all projects. */
  readonly folder: string;
  readonly cwd: string;
  /** Git's top level, or `cwd`. */
  readonly root: string;
  readonly home: string;
  /** Absolute paths that are never held or touched. */
  readonly excluded: readonly string[];
}

export class SnapshotStore {
  /** The folder that snapshots cover. All paths are from here. */
  readonly top: string;
  /** This project's own folder in the store. */
  readonly folder: string;
  #stores: string;
  #vault: Vault;
  #project: Project;
  #background: Promise<void> = Promise.resolve();
  /** The loans that this process has made, and is repaying. */
  #ownLoans = new Set<string>();
  /** For each tree of format 1, the snapshot that it became. */
  #converted = new Map<string, string>();

  constructor(options: StoreOptions) {
    const [cwd, root, home] = [realPath(options.cwd), realPath(options.root), realPath(options.home)];
    const top = findTop(cwd, root, home);
    const name = `${basename(top).replace(/[^\w-]/g, "_").slice(0, 40)}-${hash(top).slice(0, 16)}`;
    this.top = top === root ? options.root : options.cwd;
    this.folder = join(options.folder, name);
    // If this fails, the first snapshot says why.
    attempt(() => mkdirSync(this.folder, { recursive: true, mode: 0o700 }));
    this.#stores = realPath(options.folder);
    this.#vault = new Vault(join(this.#stores, name));
    const excluded = excludedIn(top, cwd, [this.#stores, ...options.excluded.map((path) => realPath(path))]);
    this.#project = new Project({ top, root, cwd, home, excluded });
  }

  /** Equal files and modes give an equal id. */
  async take(signal?: AbortSignal): Promise<{ id: string; leftOut: LeftOut[] }> {
    const { id, leftOut } = await this.#take(signal);
    return { id, leftOut };
  }

  /** The files whose content, type or mode differs, as far as both snapshots covered them. */
  async changes(from: string, to: string): Promise<FileChange[]> {
    const [before, after] = [await this.#load(from), await this.#load(to)];
    return changesBetween(this.#vault.git(), before, after);
  }

  /** All files that differ, also those that only one of the snapshots covered. */
  async edits(from: string, to: string): Promise<Edit[]> {
    const [before, after] = [await this.#load(from), await this.#load(to)];
    return editsBetween(this.#vault.git(), before, after);
  }

  /** A snapshot like `id`, but with each path of `sources` as the snapshot named there has it. */
  async blend(id: string, sources: ReadonlyMap<string, string>): Promise<string> {
    if (sources.size === 0) return id;
    const parts: [Snapshot, string[]][] = [];
    for (const source of new Set(sources.values())) {
      parts.push([await this.#load(source), [...sources.keys()].filter((path) => sources.get(path) === source)]);
    }
    await this.settled();
    return this.#keep(await blend(this.#vault, await this.#load(id), parts));
  }

  /** The files that `now` ignores, and that would be new files in `target`. */
  async exposed(now: string, target: string): Promise<string[]> {
    return exposedBy(this.#vault, this.#project, await this.#load(now), await this.#load(target));
  }

  look(path: string): OnDisk | undefined {
    const stats = attempt(() => statOf(`${this.#project.top}/${path}`));
    return stats && {
      path,
      ...!stats.isDirectory() && { size: stats.size, modified: Math.floor(stats.mtimeMs) },
      // Some file systems keep no time of birth.
      born: Math.floor(stats.birthtimeMs || stats.mtimeMs),
      // Deno gives the time of the last change in whole seconds.
      touched: Math.floor(Math.max(stats.ctimeMs, stats.mtimeMs, stats.birthtimeMs)),
      links: stats.nlink,
    };
  }

  /** What is on disk beside a snapshot that was just taken. */
  stamps(id: string): Stamp[] {
    const isExcluded = among(this.#project.excluded);
    const stamps: Stamp[] = [];
    for (const path of watchedGaps(this.#vault.find(id)?.gaps ?? [])) {
      const found = isExcluded(path) ? undefined : this.look(path);
      if (found && stamps.push({ path, size: found.size, modified: found.modified }) === MAX_STAMPS) break;
    }
    return stamps;
  }

  async list(id: string): Promise<string[]> {
    const { tree } = await this.#load(id);
    return fields(await this.#vault.git()(["ls-tree", "-r", "-z", "--name-only", tree]));
  }

  /** What may have been there and is not held. A folder ends in a slash. */
  async gaps(id: string): Promise<readonly string[]> {
    return (await this.#load(id)).gaps;
  }

  /** A link's content is where it points. */
  async read(id: string, paths: readonly string[]): Promise<Map<string, Buffer>> {
    const { tree } = await this.#load(id);
    const git = this.#vault.git();
    const files = new Map<string, Buffer>();
    for await (const batch of await contents(git, await entriesOf(git, tree), paths)) {
      for (const { path, bytes } of batch) files.set(path, bytes);
    }
    return files;
  }

  async diff(from: string, to: string, paths?: readonly string[]): Promise<string> {
    const asked = paths && new Set(paths);
    const changes = (await this.changes(from, to)).filter(({ path }) => asked?.has(path) ?? true);
    return (await this.#compare(from, to, changes, ["-p", "--no-color", "--no-ext-diff", "--no-textconv"])).toString();
  }

  /** A binary file counts no lines. */
  async lineCounts(from: string, to: string): Promise<(FileChange & { added: number; removed: number })[]> {
    const changes = await this.changes(from, to);
    const counts = new Map(
      fields(await this.#compare(from, to, changes, ["--numstat", "-z"])).map((row) => {
        const [added, removed, ...path] = row.split("\t");
        return [path.join("\t"), { added: Number(added) || 0, removed: Number(removed) || 0 }];
      }),
    );
    return changes.map((change) => ({ ...change, added: 0, removed: 0, ...counts.get(change.path) }));
  }

  /**
   * What it would take to make `paths`, or all files, as they are in `target`. `present` holds all that would be
   * overwritten or deleted, and `blocked` are the paths with something in the way that could not be copied.
   */
  async planRestore(target: string, paths?: readonly string[], signal?: AbortSignal): Promise<Plan> {
    await clearLitter(this.#vault, this.#project.top);
    const wanted = await this.#load(target, signal);
    const { snapshot: now } = await this.#take(signal);
    await untilAborted(this.settled(), signal);
    return plan({ vault: this.#vault, project: this.#project, now, target: wanted, paths, signal });
  }

  /** Skips whatever is no longer as `present` holds it, and returns the paths that then differ from `target`. */
  async restore(
    target: string,
    { present, changes }: { present: string; changes: readonly FileChange[] },
  ): Promise<{ differing: string[] }> {
    await clearLitter(this.#vault, this.#project.top);
    const snapshots = { present: await this.#load(present), target: await this.#load(target) };
    return { differing: await restore(this.#vault, this.#project, snapshots, changes) };
  }

  /** Writes files of a snapshot, with their modes and links, under an empty folder. */
  async extract(id: string, paths: readonly string[], into: string): Promise<void> {
    return extract(this.#vault, await this.#load(id), paths, into);
  }

  /** A snapshot of the project as a revision or a tree has it. Of modes, it knows only the executable bit. */
  async fromRevision(revision: string): Promise<string> {
    const checkout = await this.#project.checkout();
    const tree = checkout && await resolveTree(checkout, revision);
    if (!tree) throw new Error(`Git knows no revision "${revision}" here.`);
    return this.#convert(tree, false);
  }

  /** Moves snapshots of format 1 out of the project's repository. Their trees' ids then work as ids. */
  async adoptOld(): Promise<void> {
    const checkout = await this.#project.checkout();
    if (checkout) await adopt(this.#vault, checkout);
  }

  async has(id: string): Promise<boolean> {
    if (!this.#vault.find(id)) await adoptFromOthers(this.#vault, id);
    return this.#vault.find(id) !== undefined;
  }

  /** A command line for bash that brings back `paths`, all of which the snapshot must hold. */
  restoreCommand(id: string, paths: readonly string[]): string {
    if (paths.length === 0) return "true";
    const kept = this.#converted.get(id) ?? id;
    const modes = new Map(this.#vault.find(kept)?.modes);
    const top = this.#project.top;
    const git = ["git", "-C", top, `--git-dir=${this.#vault.gitDir}`, "--work-tree=.", "--literal-pathspecs"];
    return [
      [...git, "restore", "--overlay", `--source=refs/kept/${kept}`, "--", ...paths],
      ...paths.filter((path) => modes.has(path)).map((
        path,
      ) => ["chmod", modes.get(path)!.toString(8), join(top, path)]),
    ].map((words) => words.map(bashWord).join(" ")).join(" && ");
  }

  /** Prunes the stores of all projects by age and size, at most once a day. */
  async prune(now: number): Promise<void> {
    await this.settled();
    await prune(this.#stores, basename(this.folder), now);
  }

  /** The bytes that the stores of all projects take on disk. */
  size(): Promise<number> {
    return sizeOf(this.#stores);
  }

  /** Resolves when the copying of borrowed objects is over. */
  settled(): Promise<void> {
    return this.#background;
  }

  async #take(signal?: AbortSignal): Promise<Taken> {
    signal?.throwIfAborted();
    const loans = (): string[] => [...this.#vault.loans().keys()].filter((id) => !this.#ownLoans.has(id));
    // The loans of a killed process may be long overdue, and nothing new should be built on lost objects.
    if (loans().length > 0) await untilAborted(this.#repay(), signal);
    const taken = await take(this.#vault, this.#project, signal);
    if (loans().includes(taken.id)) {
      this.#ownLoans.add(taken.id);
      this.#repay().then(() => this.#ownLoans.delete(taken.id));
    }
    return taken;
  }

  #repay(): Promise<void> {
    return this.#background = this.#background.then(() => repayLoans(this.#vault)).catch(() => {});
  }

  async #load(id: string, signal?: AbortSignal): Promise<Snapshot> {
    const stored = this.#vault.find(id) ?? (await this.has(id) && this.#vault.find(id));
    if (!stored) throw new Error("That snapshot is no longer in the store, which is pruned by age and size.");
    if (!stored.formatOne) return stored;
    if (!this.#vault.find(this.#converted.get(id) ?? "")) {
      this.#converted.set(id, await untilAborted(this.#convert(stored.tree, true), signal));
    }
    return this.#load(this.#converted.get(id)!);
  }

  async #convert(tree: string, formatOne: boolean): Promise<string> {
    const { snapshot: now } = await this.#take();
    return this.#keep(await checkedOut({ vault: this.#vault, project: this.#project, now, tree, formatOne }));
  }

  #keep(snapshot: Snapshot): string {
    const id = hash(JSON.stringify(snapshot));
    this.#vault.keep(id, snapshot);
    return id;
  }

  /** Compares trees that hold only the changed files, as a command line can carry neither many names nor all names. */
  async #compare(from: string, to: string, changes: readonly FileChange[], options: string[]): Promise<Buffer> {
    const trees = [];
    for (const id of [from, to]) {
      const { tree } = await this.#load(id);
      const entries = await entriesOf(this.#vault.git(), tree);
      trees.push(
        await treeOf(this.#vault, changes.flatMap(({ path }) => entries.has(path) ? [[path, entries.get(path)!]] : [])),
      );
    }
    return this.#vault.git()(["-c", "core.quotePath=false", "diff-tree", "-r", "--no-renames", ...options, ...trees]);
  }
}

/** Stops waiting at an abort. The work itself goes on. */
function untilAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
