/** Finds out where the session runs, with a few system calls and no process. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import type { Host } from "../core/event.ts";
import type { Site } from "../core/guard/rules.ts";
import { inherit } from "../core/modes/inheritance.ts";
import { attempt, DISK, realPath } from "./disk.ts";
import { agentDir } from "./host.ts";
import type { Context } from "./pi.ts";

/** What Pi loads code or permissions from, in its agent directory and in a project's `.pi`. */
const PI_FILES = ["settings.json", "trust.json", "mcp.json", "extensions", "npm", "git", "bin", "sessions", "modes"];

/** The git directory of the repository at `root`, and the one that its worktrees share. */
export function gitDirs(root: string): string[] {
  const dotGit = join(root, ".git");
  if (DISK.isDirectory(dotGit)) return [realPath(dotGit)];
  const own = resolve(root, attempt(() => readFileSync(dotGit, "utf8"))?.replace(/^gitdir:/, "").trim() ?? dotGit);
  const common = attempt(() => readFileSync(join(own, "commondir"), "utf8").trim());
  return [own, ...common ? [resolve(own, common)] : []].map((path) => realPath(path));
}

function findRoot(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findRoot(dirname(folder));
}

/** Config is often linked into a dotfiles repository, where it must be protected too. */
function piFiles(folders: readonly string[], home: string): string[] {
  const within = (folder: string, names: readonly string[]): string[] => {
    const entries = existsSync(folder) ? attempt(() => readdirSync(folder, { withFileTypes: true })) : undefined;
    const real = entries ? realPath(folder) : folder;
    const links =
      entries?.filter((entry) => entry.isSymbolicLink() && (names.length === 0 || names.includes(entry.name))) ?? [];
    const own = names.length === 0 ? [real] : names.map((name) => `${real}/${name}`);
    return [...own, ...links.map(({ name }) => realPath(`${real}/${name}`))];
  };
  return [...[...new Set(folders)].flatMap((folder) => within(folder, PI_FILES)), ...within(`${home}/.pi/modes`, [])];
}

export function findHost(ctx: Context, packageRoot: string, flag: string | undefined): Host {
  const { env, pid, platform } = process;
  const cwd = realPath(ctx.cwd);
  const home = realPath(homedir());
  const top = findRoot(cwd);
  const root = top ?? cwd;
  const git = top ? gitDirs(top) : [];
  const sessionFile = ctx.sessionManager.getSessionFile();
  const site: Site = {
    cwd,
    home,
    tempDirs: [...new Set([tmpdir(), ...platform === "darwin" ? ["/tmp"] : []].map((path) => realPath(path)))],
    project: [root, ...git.slice(-1).filter((path) => path !== join(root, ".git"))],
    inGit: top !== undefined,
    logs: [`${agentDir()}/sessions`, ...sessionFile ? [dirname(sessionFile), sessionFile] : []],
    protectedPaths: [
      packageRoot,
      ...piFiles([agentDir(), `${cwd}/.pi`, `${root}/.pi`], home),
      ...git,
      ...sessionFile ? [sessionFile] : [],
    ],
  };
  return { ...inherit(site, env, pid, ctx.hasUI), flag };
}
