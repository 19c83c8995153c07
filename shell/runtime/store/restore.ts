/** Writes a snapshot's files to disk. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import process from "node:process";
import { among, foldersAbove, foldersOf } from "../../../core/snapshots/coverage.ts";
import { LINK, modeReader, withExecute } from "../../../core/snapshots/modes.ts";
import { isSafePath, restoreSteps, staysWhenEmpty, TEMPORARY, twins } from "../../../core/snapshots/restore.ts";
import type { Entry, FileChange, Snapshot } from "../../../core/snapshots/snapshot.ts";
import { dirname } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { isFolder, namesIn, paced, statOf } from "./disk.ts";
import { native } from "./names.ts";
import { type Content, contents, entriesOf } from "./objects.ts";
import type { Project } from "./project.ts";
import type { Vault } from "./vault.ts";

/** A snapshot with its files listed. */
interface Side {
  readonly entries: ReadonlyMap<string, Entry>;
  readonly modeOf: ReturnType<typeof modeReader>;
  readonly folderMode: (path: string) => number;
}

/** What a restore that is killed may leave behind. It is noted before anything is touched. */
interface Litter {
  readonly temporary: string;
  readonly writtenIn: readonly string[];
  /** Innermost first. */
  readonly maybeEmpty: readonly string[];
}

async function sideOf(vault: Vault, { tree, modes, folderModes }: Snapshot): Promise<Side> {
  const [usual, folders] = [vault.usualMode, new Map(folderModes)];
  return {
    entries: await entriesOf(vault.git(), tree),
    modeOf: modeReader(modes, usual),
    folderMode: (path) => folders.get(path) ?? withExecute(usual, true),
  };
}

/** Returns the paths that differ from the target afterwards. */
export async function restore(
  vault: Vault,
  { top, cwd, excluded }: Project,
  snapshots: { present: Snapshot; target: Snapshot },
  changes: readonly FileChange[],
): Promise<string[]> {
  const [present, target] = await Promise.all([sideOf(vault, snapshots.present), sideOf(vault, snapshots.target)]);
  const isExcluded = among(excluded);
  const allowed = new Set(changes.filter(({ path }) => isSafePath(path) && !isExcluded(path)));
  const { remove, write, folders, emptied } = restoreSteps([...allowed]);
  const batches = await contents(vault.git(), target.entries, write);
  const twinOf = twins([...target.entries.keys()]);
  const stays = staysWhenEmpty(cwd, target.entries.keys());
  const missing = folders.filter((folder) => !isFolder(`${top}/${folder}`));
  const litter: Litter = {
    temporary: `${TEMPORARY}${process.pid}`,
    writtenIn: [".", ...folders],
    maybeEmpty: [...emptied.filter((folder) => !stays(folder)), ...[...missing].reverse()],
  };
  const note = `restores/${process.pid}`;
  vault.write(note, JSON.stringify(litter));

  // A path that fails is left as it is, and the comparison names it.
  await paced(remove, (path) =>
    attempt(() => {
      if (isSameFile(top, path, twinOf(path))) return;
      if (present.entries.has(path) && matches(top, path, present)) fs.unlinkSync(native(`${top}/${path}`));
    }));
  for await (const batch of batches) {
    await paced(batch, (file) => attempt(() => replace(top, file, present, target, litter.temporary)));
  }
  closeFolders(top, missing, target);
  await clear(top, litter);
  vault.remove(note);

  const differing: string[] = [];
  await paced(changes, (change) => {
    if (!allowed.has(change) || !attempt(() => matches(top, change.path, target))) differing.push(change.path);
  });
  return differing;
}

/** Clears what killed restores left in the project. */
export async function clearLitter(vault: Vault, top: string): Promise<void> {
  for (const name of vault.namesIn("restores")) {
    const litter = vault.readJson<Litter>(`restores/${name}`);
    if (litter) await clear(top, litter);
    vault.remove(`restores/${name}`);
  }
}

export async function extract(vault: Vault, snapshot: Snapshot, paths: readonly string[], into: string): Promise<void> {
  const side = await sideOf(vault, snapshot);
  const held = [...new Set(paths)].filter((path) => side.entries.has(path) && isSafePath(path));
  const made = [...foldersOf(held)].filter((folder) => !isFolder(`${into}/${folder}`));
  fs.mkdirSync(into, { recursive: true });
  for await (const batch of await contents(vault.git(), side.entries, held)) {
    await paced(batch, (file) => {
      makeFolders(into, file.path, side);
      create(`${into}/${file.path}`, file, side.modeOf(file.path, file.kind));
    });
  }
  closeFolders(into, made, side);
}

async function clear(top: string, { temporary, writtenIn, maybeEmpty }: Litter): Promise<void> {
  const act = (action: (path: string | Buffer) => void, path: string): unknown =>
    attempt(() => isReachable(top, path) && action(native(`${top}/${path}`)));
  await paced(writtenIn, (folder) => act(fs.unlinkSync, `${folder}/${temporary}`));
  await paced(maybeEmpty, (folder) => act(fs.rmdirSync, folder));
}

/** Where the file system ignores case, deleting `a` would delete `A`. */
function isSameFile(top: string, path: string, twin: string | undefined): boolean {
  const stats = twin === undefined ? undefined : statOf(`${top}/${twin}`);
  return stats?.nlink === 1 && isReachable(top, twin!) && stats.ino === statOf(`${top}/${path}`)?.ino;
}

/** Whether only real folders lead to `path`. */
function isReachable(top: string, path: string): boolean {
  return foldersAbove(path).every((folder) => statOf(`${top}/${folder}`)?.isDirectory());
}

/** Whether the disk has at `path` exactly what the snapshot has, which may be no file. */
function matches(top: string, path: string, { entries, modeOf }: Side): boolean {
  const entry = entries.get(path);
  const stats = isReachable(top, path) ? statOf(`${top}/${path}`) : undefined;
  if (!stats || stats.isDirectory()) return !entry;
  if (!entry) return false;
  const mode = stats.mode & 0o7777;
  const isLink = entry.kind === LINK;
  if (isLink ? !stats.isSymbolicLink() : !stats.isFile() || mode !== modeOf(path, entry.kind, mode)) return false;
  const name = native(`${top}/${path}`);
  const bytes = isLink ? Buffer.from(fs.readlinkSync(name, { encoding: "buffer" })) : fs.readFileSync(name);
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === entry.object;
}

function replace(top: string, file: Content, present: Side, target: Side, temporaryName: string): void {
  const path = `${top}/${file.path}`;
  makeFolders(top, file.path, target);
  const old = statOf(path);
  const temporary = `${dirname(path)}/${temporaryName}`;
  try {
    create(temporary, file, target.modeOf(file.path, file.kind, old?.isFile() ? old.mode & 0o7777 : undefined));
    // Root must not take a user's file from them.
    if (old && process.getuid?.() === 0) keepOwner(temporary, old);
    if (old?.isDirectory()) removeEmpty(path);
    // This comes last, so that the file has the least time to change unseen.
    if (!statOf(path) || matches(top, file.path, present)) fs.renameSync(native(temporary), native(path));
  } finally {
    if (statOf(temporary)) fs.unlinkSync(native(temporary));
  }
}

function create(path: string, { kind, bytes }: Content, mode: number): void {
  if (kind === LINK) return fs.symlinkSync(bytes, native(path));
  fs.writeFileSync(native(path), bytes, { flag: "wx", mode: 0o600 });
  fs.chmodSync(native(path), mode);
}

function keepOwner(path: string, { uid, gid }: fs.Stats): void {
  const stats = statOf(path)!;
  if (stats.uid === uid && stats.gid === gid) return;
  attempt(() => fs.lchownSync(native(path), uid, gid));
}

/** Fails at a link or a file in a folder's place. */
function makeFolders(top: string, path: string, side: Side): void {
  for (const folder of foldersAbove(path)) {
    if (isFolder(`${top}/${folder}`)) continue;
    const mode = side.folderMode(folder) | 0o700;
    fs.mkdirSync(native(`${top}/${folder}`), { mode: mode & 0o777 });
    fs.chmodSync(native(`${top}/${folder}`), mode);
  }
}

/** A read-only folder gets its mode only once it is filled. */
function closeFolders(top: string, folders: readonly string[], side: Side): void {
  for (const folder of folders.filter((folder) => ~side.folderMode(folder) & 0o700).reverse()) {
    attempt(() => isReachable(top, `${folder}/`) && fs.chmodSync(native(`${top}/${folder}`), side.folderMode(folder)));
  }
}

/** Fails if there is anything but folders. */
function removeEmpty(folder: string): void {
  for (const name of namesIn(folder)) if (isFolder(`${folder}/${name}`)) removeEmpty(`${folder}/${name}`);
  fs.rmdirSync(native(folder));
}
