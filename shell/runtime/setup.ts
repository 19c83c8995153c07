/** Finds out where the session runs, with a few system calls and no process. */
import { existsSync, readFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { protectedPathsOf } from "../../core/guard/protection.ts";
import type { Site } from "../../core/guard/rules.ts";
import { CEILING_VARIABLE, inherit } from "../../core/modes/inheritance.ts";
import type { Setup } from "../../core/session/setup.ts";
import { attempt, DISK, realPath } from "./disk.ts";
import { loadGrants } from "./grant_file.ts";
import type { Host } from "./ports.ts";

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

export function dataFolderOf({ dataFolder }: Pick<Host, "dataFolder">): string {
  return dataFolder ?? join(homedir(), ".local/state/pi-gearbox");
}

export function findSite(host: Pick<Host, "cwd" | "files" | "configFolder" | "dataFolder">): Site {
  const { cwd: given, files, configFolder } = host;
  const cwd = realPath(resolve(given));
  const home = realPath(homedir());
  const top = findRoot(cwd);
  const root = top ?? cwd;
  const git = top ? gitDirs(top) : [];
  const own = files?.(root) ?? { loaded: [], folders: [], logs: [] };
  const configFolders = configFolder ? [home, root, cwd].map((folder) => join(folder, configFolder)) : [];
  return {
    cwd,
    home,
    tempDirs: [...new Set([tmpdir(), ...process.platform === "darwin" ? ["/tmp"] : []].map((path) => realPath(path)))],
    project: [root, ...git.slice(-1).filter((path) => path !== join(root, ".git"))],
    inGit: top !== undefined,
    logs: own.logs,
    secrets: [...own.secrets ?? [], dataFolderOf(host)].map((path) => realPath(path)),
    protectedPaths: protectedPathsOf(own, { configFolders, gitDirs: git, dataFolder: dataFolderOf(host) }, DISK),
    protectedFolders: own.folders.map((path) => realPath(path)),
  };
}

export function findSetup(host: Host): Setup {
  const { flag, flagName, isSubagent, noLoops } = host;
  const marks = { hasUI: host.ui.ask !== undefined, isSubagent };
  const site = findSite(host);
  const grants = loadGrants(dataFolderOf(host), site.project[0]);
  return { ...inherit(site, process.env[CEILING_VARIABLE], process.pid, marks), grants, flag, flagName, noLoops };
}
