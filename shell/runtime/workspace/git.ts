/**
 * Snapshots of the working tree, as git trees. They go through a private index, so HEAD, the index, the stash and the
 * branches are never touched, and no identity is needed. No hook runs.
 */
import type { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, lstatSync, mkdtempSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Site } from "../../../core/guard/rules.ts";
import type { FileChange, TreeState } from "../../../core/rewind/files.ts";
import { isWithin, shortPath } from "../../../core/util/path.ts";
import { attempt, DISK, realPath } from "../disk.ts";
import { gitDirs } from "../setup.ts";
import { execute, type Options } from "./process.ts";

const QUIET = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.safecrlf=false",
  "core.splitIndex=false",
  "index.skipHash=true",
];
/** A ref under here keeps a snapshot from git's garbage collection. Its name begins with the day it was taken. */
const REFS = "refs/pi-gearbox/";
const DAYS_KEPT = 30;
const MAX_FINGERPRINT_FILES = 20_000;
const NOT_WORK = /^(\.git|node_modules|\.venv|target|__pycache__|\.\w+_cache)$/;

/** Runs git at the project's root. `tolerated` are exit codes that are no failure. */
export async function git(
  site: Site,
  args: readonly string[],
  options: Omit<Options, "cwd"> & { tolerated?: readonly number[] } = {},
): Promise<Buffer> {
  const { code, stdout, stderr } = await execute("git", [...QUIET.flatMap((setting) => ["-c", setting]), ...args], {
    cwd: site.project[0],
    ...options,
  });
  if (code !== 0 && !options.tolerated?.includes(code ?? -1)) {
    throw new Error(`git ${args.find((arg) => !arg.startsWith("-"))} failed: ${stderr.split("\n")[0]}`);
  }
  return stdout;
}

export function fields(output: Buffer): string[] {
  return output.toString().split("\0").filter(Boolean);
}

/** Calls `use` with a scratch folder, and the environment that gives git a private index in it. */
export async function withIndex<T>(use: (env: { GIT_INDEX_FILE: string }, folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "pi-gearbox-"));
  try {
    return await use({ GIT_INDEX_FILE: join(folder, "index") }, folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The host's own files in the project: sessions, and its output if that goes to a file. */
function logsOf({ logs = [], cwd, project: [root] }: Site): string[] {
  const paths = [...logs, "/dev/stdout", "/dev/stderr"].map((path) => realPath(resolve(cwd, path)));
  return paths.filter((path) => isWithin(path, root) && !isWithin(cwd, path));
}

/** The files whose changes git has been told to overlook. In a sparse checkout, most of those are not there. */
async function overlooked(site: Site): Promise<string[]> {
  const marked = (await git(site, ["ls-files", "-v", "-z"])).toString().match(/(?<=(?:^|\0)[a-zS] )[^\0]+/g) ?? [];
  return marked.filter((path) => existsSync(join(site.project[0], path)));
}

/** The tree of all files that git does not ignore, and of `forced` even if it does. */
export function snapshot(site: Site, forced: readonly string[] = []): Promise<string> {
  const [root] = site.project;
  return withIndex(async (env) => {
    // A copy of the real index spares hashing every file. Its time tells git which entries it may trust.
    const index = join(gitDirs(root)[0]!, "index");
    if (existsSync(index)) {
      const time = Math.floor(statSync(index).mtimeMs / 1000);
      copyFileSync(index, env.GIT_INDEX_FILE);
      utimesSync(env.GIT_INDEX_FILE, time, time);
    }
    const excluded = logsOf(site).map((path) => `:(exclude,literal)${shortPath(path, root)}`);
    const [hidden, marked] = await Promise.all([
      ignored(site, site.cwd === root ? [] : [shortPath(site.cwd, root)]),
      overlooked(site),
      // An unreadable file, or a nested repository with no commit, is left out.
      git(site, ["add", "--all", "--ignore-errors", "--", ...excluded], { env, tolerated: [1] }),
    ]);
    if (hidden.size > 0) throw new Error("Git ignores this folder");
    const update = (paths: readonly string[], ...options: string[]): Promise<unknown> | undefined =>
      paths.length > 0
        ? git(site, ["update-index", ...options, "-z", "--stdin"], { env, input: paths.join("\0") })
        : undefined;
    await update(marked, "--force-remove");
    await update([...marked, ...forced], "--add", "--replace");
    return (await git(site, ["write-tree"], { env })).toString().trim();
  });
}

/** The submodules that are checked out, as paths from the root. */
export function submodules({ project: [root] }: Site): string[] {
  const paths = attempt(() => readFileSync(join(root, ".gitmodules"), "utf8"))?.match(/(?<=^\s*path = ).*/gm) ?? [];
  return paths.filter((path) =>
    isWithin(join(root, path), root) && join(root, path) !== root && existsSync(join(root, path, ".git"))
  );
}

let prunedOn: number | undefined;

export async function keep(site: Site, tree: string): Promise<void> {
  const today = Math.floor(Date.now() / 86_400_000);
  const refs = prunedOn === today
    ? []
    : (await git(site, ["for-each-ref", "--format=%(refname)", REFS])).toString().split("\n");
  prunedOn = today;
  const old = refs.filter((ref) => parseInt(ref.slice(REFS.length)) < today - DAYS_KEPT);
  const input = [`update ${REFS}${today}-${tree} ${tree}\n`, ...old.map((ref) => `delete ${ref}\n`)].join("");
  // Another session may hold the lock. Git keeps an unreferenced tree for two weeks anyway.
  await git(site, ["update-ref", "--stdin"], { input, tolerated: [128] });
}

/** The names, sizes and times of the files under `folders`, for where git cannot say what changed. */
function fingerprint(site: Site, folders: readonly string[]): string | undefined {
  const hash = createHash("sha1");
  const paths = [...folders];
  const logs = logsOf(site);
  for (const path of paths) {
    if (logs.includes(path)) continue;
    const stats = attempt(() => lstatSync(path));
    if (stats?.isDirectory()) {
      for (const name of DISK.list(path)) if (!NOT_WORK.test(name)) paths.push(join(path, name));
    } else hash.update(`${path} ${stats?.size} ${stats?.mtimeMs}\n`);
    if (paths.length > MAX_FINGERPRINT_FILES) return undefined;
  }
  return hash.digest("hex");
}

export async function readTree(site: Site): Promise<TreeState> {
  if (!site.inGit) return { fingerprint: fingerprint(site, [site.cwd]) };
  try {
    const tree = await snapshot(site);
    // A snapshot holds only a submodule's commit, but work inside one is work too.
    return {
      snapshot: tree,
      fingerprint: `${tree} ${fingerprint(site, submodules(site).map((path) => join(site.project[0], path)))}`,
    };
  } catch (error) {
    return { fingerprint: fingerprint(site, [site.cwd]), error: (error as Error).message };
  }
}

export async function recordTree(site: Site): Promise<TreeState> {
  const tree = await readTree(site);
  if (tree.snapshot) await keep(site, tree.snapshot).catch(() => {});
  return tree;
}

export async function changesBetween(site: Site, from: string, to: string): Promise<FileChange[]> {
  const output = fields(
    await git(site, [
      "diff-tree",
      "-r",
      "-z",
      "--name-status",
      "--no-renames",
      "--ignore-submodules",
      "--end-of-options",
      from,
      to,
    ]),
  );
  return output.flatMap((letter, i) =>
    i % 2 ? [] : [{ path: output[i + 1]!, status: letter === "A" ? "added" : letter === "D" ? "deleted" : "changed" }]
  );
}

export async function changesSince(site: Site, from: string): Promise<FileChange[]> {
  return changesBetween(site, from, await snapshot(site));
}

/** Those of `paths` that git ignores. By `rules only`, a tracked file may count, but the index need not be read. */
export async function ignored(site: Site, paths: readonly string[], by?: "rules only"): Promise<Set<string>> {
  if (!site.inGit || paths.length === 0) return new Set();
  // Git gives up at a path in a submodule or behind a link. What it has not named by then counts as not ignored.
  const stdout = await git(site, ["check-ignore", "-z", "--stdin", ...by ? ["--no-index"] : []], {
    input: paths.map((path) => `./${path}`).join("\0"),
    tolerated: [1, 128],
  });
  return new Set(fields(stdout).map((path) => path.slice(2)));
}
