/** Asks the project's own repository what it tracks and ignores, and where its hooks and config are. */
import { controlsNamedIn } from "../../../core/guard/jail_git.ts";
import type { Site } from "../../../core/guard/rules.ts";
import { join } from "../../../core/util/path.ts";
import { execute } from "./process.ts";

const QUIET = ["-c", "core.fsmonitor=false", "--no-optional-locks"];

/** Those of `paths` that git ignores. By `rules only`, a tracked file may count, but the index need not be read. */
export async function ignored(site: Site, paths: readonly string[], by?: "rules only"): Promise<Set<string>> {
  if (!site.inGit || paths.length === 0) return new Set();
  // Git gives up at a path in a submodule or behind a link. What it has not named by then counts as not ignored.
  const args = [...QUIET, "check-ignore", "-z", "--stdin", ...by ? ["--no-index"] : []];
  const input = paths.map((path) => `./${path}`).join("\0");
  const { stdout } = await execute("git", args, { cwd: site.project[0], input });
  return new Set(stdout.toString().split("\0").filter(Boolean).map((path) => path.slice(2)));
}

export async function controlsOf({ inGit, project: [root], home }: Site): Promise<string[]> {
  if (!inGit) return [];
  const { stdout } = await execute("git", ["config", "--list", "--show-origin", "-z"], { cwd: root });
  return controlsNamedIn(stdout.toString(), root, home);
}

/** The files that match, and that git tracks or would add. */
export async function seenByGit({ inGit, project: [root] }: Site, pathspecs: readonly string[]): Promise<string[]> {
  if (!inGit || pathspecs.length === 0) return [];
  const { stdout } = await execute("git", [...QUIET, "ls-files", "-zco", "--exclude-standard", "--", ...pathspecs], {
    cwd: root,
  });
  return stdout.toString().split("\0").filter(Boolean).map((path) => join(root, path));
}

/** Whether some `.gitignore` is not as it was committed, or that cannot be told. */
export async function hasNewRules({ inGit, project: [root] }: Site): Promise<boolean> {
  if (!inGit) return false;
  const { code, stdout } = await execute("git", [...QUIET, "status", "-z", "-uall", "--", ":(glob)**/.gitignore"], {
    cwd: root,
  });
  return code !== 0 || stdout.length > 0;
}
