/** What is read from the project's own repositories. Nothing here writes to them. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import process from "node:process";
import { coveredFolder, DEFAULT_IGNORED, foldersOf } from "../../../core/snapshots/coverage.ts";
import { SUBMODULE } from "../../../core/snapshots/modes.ts";
import { absolute, join, shortPath } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { isFolder, statOf } from "./disk.ts";
import { environment, type Git, gitIn, type GitOptions, line, QUIET } from "./git.ts";
import { decode } from "./names.ts";

/** Naming the repository lets git read one that belongs to another user. */
function locate(root: string): Record<string, string> {
  return { GIT_DIR: join(root, ".git"), GIT_WORK_TREE: root };
}

export function findTop(cwd: string, root: string, home: string): string {
  const cwdIgnored = cwd !== root &&
    spawnSync("git", [...QUIET, "check-ignore", "-q", `./${shortPath(cwd, root)}`], {
        cwd: root,
        env: { ...environment(true), ...locate(root) },
      }).status === 0;
  return coveredFolder({ cwd, root, home, cwdIgnored });
}

/** What a repository's index lists, by path from the covered folder. */
export interface Tracked {
  readonly files: ReadonlySet<string>;
  readonly folders: ReadonlySet<string>;
  readonly submodules: readonly string[];
}

/** The project's repository, or one nested in it. */
export class Checkout {
  readonly root: string;
  /** The part of it that snapshots cover. */
  readonly folder: string;
  /** That part's path from the covered folder: empty, or with a slash at the end. */
  readonly prefix: string;
  readonly index: string;
  readonly excludeFile: string;
  /** Undefined if the store cannot read them, as they are not named by SHA-1. */
  readonly objects: string | undefined;
  #tracked?: { stamp: string; tracked: Tracked };
  #held = new Map<string, { stamp: string; held: boolean }>();

  static async open(root: string, folder: string, prefix: string): Promise<Checkout | undefined> {
    const places = ["index", "info/exclude", "objects"].flatMap((name) => ["--git-path", name]);
    const answer = await line(
      gitIn(root, { env: locate(root) })(["rev-parse", ...places, "--show-object-format"], {
        tolerated: [128],
      }),
    );
    return answer ? new Checkout(root, folder, prefix, answer.split("\n")) : undefined;
  }

  private constructor(root: string, folder: string, prefix: string, [index, exclude, objects, format]: string[]) {
    this.root = root;
    this.folder = folder;
    this.prefix = prefix;
    this.index = absolute(root, index!);
    this.excludeFile = absolute(root, exclude!);
    this.objects = format === "sha256" ? undefined : absolute(root, objects!);
  }

  git(options: GitOptions = {}): Git {
    return gitIn(this.folder, { ...options, env: { ...locate(this.root), ...options.env } });
  }

  async tracked(signal?: AbortSignal): Promise<Tracked> {
    const stamp = stampOf(this.index);
    if (this.#tracked?.stamp === stamp) return this.#tracked.tracked;
    const files = new Set<string>();
    const submodules: string[] = [];
    // A damaged index costs only the knowledge of what is tracked.
    const listing = await this.git({ signal, tolerated: [128] })(["ls-files", "--stage", "-z"]);
    for (const entry of decode(listing).split("\0").slice(0, -1)) {
      const path = this.prefix + entry.slice(entry.indexOf("\t") + 1);
      if (entry.startsWith(SUBMODULE)) submodules.push(path);
      else files.add(path);
    }
    this.#tracked = { stamp, tracked: { files, folders: foldersOf(files), submodules } };
    return this.#tracked.tracked;
  }

  /** Whether the index has this very content for a tracked file. */
  async holds(path: string, size: number, signal?: AbortSignal): Promise<boolean> {
    const name = `./${path.slice(this.prefix.length)}`;
    const stamp = stampOf(join(this.folder, name)) + stampOf(this.index);
    if (this.#held.get(path)?.stamp === stamp) return this.#held.get(path)!.held;
    const git = this.git({ signal, tolerated: [128] });
    const staged = await line(git(["cat-file", "--batch-check"], { input: `:0:${name}\n` }));
    const held = staged.endsWith(` blob ${size}`) &&
      staged === `${await line(git(["hash-object", "--no-filters", name]))} blob ${size}`;
    this.#held.set(path, { stamp, held });
    return held;
  }
}

function stampOf(path: string): string {
  const stats = attempt(() => statOf(path));
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs};`;
}

export class Project {
  readonly top: string;
  readonly root: string;
  /** From the covered folder. */
  readonly cwd: string;
  readonly excluded: readonly string[];
  #home: string;
  #checkouts = new Map<string, Checkout>();
  #globalRules?: string;

  constructor(places: { top: string; root: string; cwd: string; home: string; excluded: readonly string[] }) {
    this.top = places.top;
    this.root = places.root;
    this.cwd = shortPath(places.cwd, places.top);
    this.excluded = places.excluded;
    this.#home = places.home;
  }

  /** The repository at a path from the covered folder, or by default the project's own. */
  async checkout(path = ""): Promise<Checkout | undefined> {
    const folder = join(this.top, path);
    const root = path ? folder : this.root;
    if (!isFolder(root) || !existsSync(join(root, ".git"))) return undefined;
    const checkout = this.#checkouts.get(path) ?? await Checkout.open(root, folder, path && `${path}/`);
    if (checkout) this.#checkouts.set(path, checkout);
    return checkout;
  }

  /** The ignore rules that hold beside those in `.gitignore` files, weakest first. */
  async rules(): Promise<string> {
    const checkout = await this.checkout();
    const git = checkout?.git() ?? gitIn("/");
    this.#globalRules ??= await line(
      git(["config", "--path", "core.excludesFile"], { userConfig: true, tolerated: [1, 128] }),
    ) || join(process.env.XDG_CONFIG_HOME || join(this.#home, ".config"), "git/ignore");
    const read = (path: string): string => attempt(() => decode(readFileSync(path))) ?? "";
    const global = read(absolute(this.root, this.#globalRules));
    // The rules of a repository further up would ignore everything, or were written for other paths.
    const own = checkout && this.top === this.root;
    return (own ? [global, read(checkout.excludeFile)] : [...DEFAULT_IGNORED, global]).join("\n");
  }
}
