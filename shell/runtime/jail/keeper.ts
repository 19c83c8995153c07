/** Puts back, after a command, what no mount could hold for it. Each function returns the one that does so. */
import type { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { isOnlySetUp } from "../../../core/guard/jail_git.ts";
import { attempt, DISK, realPath } from "../disk.ts";
import { execute } from "../workspace/process.ts";
import { remove } from "./stages.ts";

const lstat = (path: string): fs.Stats | undefined => attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }));
const linkAt = (path: string): string | undefined => lstat(path)?.isSymbolicLink() ? fs.readlinkSync(path) : undefined;

/** `path`, or the outermost link above it. Nothing is changed through a link, which could lead out of the jail's bounds. */
function upToLink(path: string): string {
  return realPath(dirname(path)) === dirname(path) ? path : upToLink(dirname(path));
}

/** Moves what is refused to a new folder in `aside`. It is not deleted, as the user may have made it meanwhile. */
function moveAside(path: string, aside: string): void {
  attempt(() => {
    const kept = join(fs.mkdtempSync(join(aside, "pi-gearbox-refused-")), basename(path));
    fs.cpSync(path, kept, { recursive: true, verbatimSymlinks: true });
  });
  remove(path);
}

/** Keeps git's config files as they are, but for branches and new remotes. */
export function keepConfigs(paths: readonly string[], aside: string): () => Promise<string[]> {
  const before = paths.map((path) => ({ path, bytes: fs.readFileSync(path), mode: fs.statSync(path).mode }));
  const entries = async (input: Buffer): Promise<string[]> => {
    const { code, stdout, stderr } = await execute("git", ["config", "--file", "-", "--list", "-z"], {
      cwd: "/",
      input,
    });
    if (code !== 0) throw new Error(stderr);
    return stdout.toString("latin1").split("\0");
  };
  const isKept = async (path: string, bytes: Buffer): Promise<boolean> => {
    const now = lstat(path)?.isFile() && fs.readFileSync(path);
    return !!now && (now.equals(bytes) || isOnlySetUp(await entries(bytes), await entries(now)));
  };
  return async () => {
    const kept = await Promise.all(before.map(({ path, bytes }) => isKept(path, bytes).catch(() => false)));
    return before.filter(({ path }, i) => !kept[i] && upToLink(path) === path).map(({ path, bytes, mode }) => {
      moveAside(path, aside);
      fs.writeFileSync(path, bytes, { mode, flag: "wx" });
      return path;
    });
  };
}

/** Keeps each path a link to where it leads now, or absent. */
export function keepEntries(paths: readonly string[], aside: string): () => string[] {
  const before = [...new Set(paths.map(upToLink))].map((path) => {
    let existing = dirname(path);
    while (!fs.existsSync(existing)) existing = dirname(existing);
    return { path, existing, link: linkAt(path) };
  });
  return () =>
    before.flatMap(({ path, existing, link }) => {
      if (link === undefined ? !lstat(path) : upToLink(path) === path && linkAt(path) === link) return [];
      const intruder = upToLink(path);
      attempt(() => fs.chmodSync(dirname(intruder), fs.statSync(dirname(intruder)).mode | 0o700));
      moveAside(intruder, aside);
      if (link !== undefined) {
        attempt(() => (fs.mkdirSync(dirname(path), { recursive: true }), fs.symlinkSync(link, path)));
      }
      for (let each = dirname(intruder); each.length > existing.length; each = dirname(each)) {
        attempt(() => fs.rmdirSync(each));
      }
      return [path];
    });
}

/**
 * Keeps the refs of each git directory, in case a command leaves it without its `HEAD`, as `rm -r .git` does. Its
 * objects would be of little use then. Any other change to a ref is everyday git.
 */
export function keepRefs(gitDirs: readonly string[]): () => string[] {
  const filesAt = (path: string): string[] =>
    lstat(path)?.isDirectory() ? DISK.list(path).flatMap((name) => filesAt(join(path, name))) : [path];
  const before = gitDirs.map((folder) => ({
    folder,
    files: ["HEAD", "packed-refs", "shallow", "refs", "reftable"].flatMap((name) => filesAt(join(folder, name))).map((
      path,
    ) => ({ path, bytes: attempt(() => fs.readFileSync(path)) })),
  }));
  return () =>
    before.filter(({ folder }) => !lstat(join(folder, "HEAD"))).map(({ folder, files }) => {
      for (const { path, bytes } of files) {
        if (!bytes || upToLink(path) !== path) continue;
        attempt(() => {
          fs.mkdirSync(dirname(path), { recursive: true });
          fs.writeFileSync(path, bytes, { flag: "wx" });
        });
      }
      attempt(() => fs.mkdirSync(join(folder, "refs")));
      return folder;
    });
}

/** A file's time of change, if it is so long ago that a coarse clock would give the next change another. */
function settledTime({ ctimeMs }: fs.Stats): number | undefined {
  return Date.now() - ctimeMs > 2000 ? ctimeMs : undefined;
}

/** Copies of git's loose objects. An object never changes, so each is copied only once. */
export class LooseObjects {
  /** By the path of the copy, the original's time of change when the two were last known to be alike. */
  private readonly alike = new Map<string, number | undefined>();

  /** Keeps the loose objects that `folders` have now, by copies under `vault`. */
  keep(folders: readonly string[], vault: string): () => string[] {
    const kept = folders.map((folder) => ({ folder, paths: looseIn(folder).filter((path) => this.copy(path, vault)) }));
    return () =>
      kept.filter(({ paths }) => paths.filter((path) => attempt(() => this.restore(path, vault))).length > 0).map((
        { folder },
      ) => folder);
  }

  private copy(path: string, vault: string): boolean {
    const copy = vault + path;
    return this.alike.has(copy) || (attempt(() => {
      const stats = fs.lstatSync(path);
      if (!stats.isFile()) return false;
      fs.mkdirSync(dirname(copy), { recursive: true });
      fs.copyFileSync(path, copy, fs.constants.COPYFILE_FICLONE);
      this.alike.set(copy, settledTime(stats));
      return true;
    }) ?? false);
  }

  private restore(path: string, vault: string): boolean {
    const copy = vault + path;
    const stats = lstat(path);
    if (stats && stats.ctimeMs === this.alike.get(copy)) return false;
    const bytes = fs.readFileSync(copy);
    // Git touches an object that it would have written again.
    const isIntact = stats?.isFile() && attempt(() => fs.readFileSync(path).equals(bytes));
    if (!isIntact) {
      const folder = dirname(path);
      if (!lstat(folder)?.isDirectory()) remove(folder);
      fs.mkdirSync(folder, { recursive: true });
      fs.chmodSync(folder, fs.statSync(folder).mode | 0o700);
      remove(path);
      fs.writeFileSync(path, bytes, { mode: 0o444, flag: "wx" });
    }
    this.alike.set(copy, settledTime(fs.lstatSync(path)));
    return !isIntact;
  }
}

function looseIn(objects: string): string[] {
  const named = (folder: string, pattern: RegExp): string[] =>
    DISK.list(folder).filter((name) => pattern.test(name)).map((name) => `${folder}/${name}`);
  return named(objects, /^[\da-f]{2}$/).flatMap((folder) => named(folder, /^[\da-f]+$/));
}
