/**
 * One project's folder in the store: a bare git repository for the bytes, and a record for each snapshot. Git only ever
 * locks files in a scratch folder of the caller's own, and all that is shared is replaced by a rename, so processes need
 * not wait for each other and a killed one blocks nobody.
 */
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { sharedCoverage } from "../../../core/snapshots/coverage.ts";
import { roomOnDisk } from "../../../core/snapshots/limits.ts";
import type { Snapshot } from "../../../core/snapshots/snapshot.ts";
import { dirname, join } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { namesIn, writeWhole } from "./disk.ts";
import { type Git, gitIn, type GitOptions } from "./git.ts";

const ID = /^[0-9a-f]{40}$/;
const FILES = {
  HEAD: "ref: refs/heads/none\n",
  // These also hold when the user runs git on the store.
  config: `[core]
repositoryformatversion = 0
bare = true
filemode = true
symlinks = true
ignorecase = false
precomposeunicode = false
protectNTFS = false
protectHFS = false
sparseCheckout = false
hooksPath = /dev/null
fsmonitor = false
compression = 1
[index]
version = 4
skipHash = true
[gc]
auto = 0
[repack]
writeBitmaps = false
updateServerInfo = false
`,
  "info/attributes": "* -text -eol -filter -ident -working-tree-encoding !diff\n",
};

/** `formatOne` marks a tree as git would commit it: after filters, with submodules as commits. */
export type Stored = Snapshot & { readonly formatOne?: true };

export function hash(text: string): string {
  return createHash("sha1").update(text).digest("hex");
}

/** The value of git's variable for further folders of objects. */
export function alternates(folders: readonly string[]): Record<string, string> {
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: folders.map((path) => `"${path.replace(/["\\]/g, "\\$&")}"`).join(":") };
}

export class Vault {
  readonly folder: string;
  readonly gitDir: string;

  constructor(folder: string) {
    this.folder = folder;
    this.gitDir = join(folder, "git");
  }

  path(...names: string[]): string {
    return join(this.gitDir, ...names);
  }

  namesIn(folder: string): string[] {
    return attempt(() => namesIn(this.path(folder))) ?? [];
  }

  create(): void {
    if (existsSync(this.gitDir)) return;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    // A store inside some repository must not be committed with it.
    writeFileSync(join(dirname(this.folder), ".gitignore"), "*\n");
    const draft = mkdtempSync(join(this.folder, "draft-"));
    for (const name of ["objects/pack", "refs/kept", "info", "records", "loans", "restores", "scratch"]) {
      mkdirSync(join(draft, name), { recursive: true });
    }
    for (const [name, content] of Object.entries(FILES)) writeFileSync(join(draft, name), content);
    writeFileSync(join(draft, "usual-mode"), (statSync(join(draft, "HEAD")).mode & 0o666).toString(8));
    try {
      renameSync(draft, this.gitDir);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!existsSync(this.gitDir)) throw error;
    }
  }

  /** The mode that a new file had when the store was made. Records list only the modes that depart from it. */
  get usualMode(): number {
    return parseInt(readFileSync(this.path("usual-mode"), "utf8"), 8);
  }

  /** The bytes that may still be written. */
  room(): number {
    const { bavail, blocks, bsize } = statfsSync(this.gitDir);
    return roomOnDisk(bavail * bsize, blocks * bsize);
  }

  /** The folders of objects that snapshots still lean on, by snapshot. */
  loans(): Map<string, string[]> {
    return new Map(this.namesIn("loans").map((id) => [id, this.readJson<string[]>(`loans/${id}`) ?? []]));
  }

  /** Git on the store, able to read borrowed objects too. */
  git(options: GitOptions = {}): Git {
    const lent = alternates([...new Set([...this.loans().values()].flat())]);
    return gitIn(this.gitDir, { ...options, env: { GIT_DIR: this.gitDir, ...lent, ...options.env } });
  }

  /** Git on the store, with the files of `top` and an index of the caller's own. */
  gitAt(top: string, index: string, options: GitOptions = {}): Git {
    const env = { GIT_DIR: this.gitDir, GIT_WORK_TREE: top, GIT_INDEX_FILE: index, ...options.env };
    return gitIn(top, { ...options, env });
  }

  async withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
    this.create();
    const folder = mkdtempSync(this.path("scratch/work-"));
    try {
      return await use(folder);
    } finally {
      // An aborted git may still be writing there. Pruning takes what is left.
      attempt(() => rmSync(folder, { recursive: true, force: true }));
    }
  }

  write(name: string, content: Parameters<typeof writeWhole>[1]): void {
    writeWhole(this.path(name), content, this.path("scratch"));
  }

  remove(name: string): void {
    rmSync(this.path(name), { force: true, recursive: true });
  }

  readJson<T>(name: string): T | undefined {
    return attempt(() => JSON.parse(readFileSync(this.path(name), "utf8")));
  }

  find(id: string): Stored | undefined {
    return ID.test(id) ? this.readJson(`records/${id}`) : undefined;
  }

  /** `lenders` are the folders that hold objects of it which the store does not have yet. */
  keep(id: string, snapshot: Stored, lenders: readonly string[] = []): void {
    const earlier = this.find(id);
    if (lenders.length > 0) this.write(`loans/${id}`, JSON.stringify(lenders));
    this.write(`refs/kept/${id}`, `${snapshot.tree}\n`);
    this.write(`records/${id}`, JSON.stringify({ ...snapshot, ...earlier && sharedCoverage(earlier, snapshot) }));
  }

  drop(id: string): void {
    for (const folder of ["records", "refs/kept", "loans"]) this.remove(`${folder}/${id}`);
  }
}
