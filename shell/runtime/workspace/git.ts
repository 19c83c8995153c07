/** Asks the project's own repository what it ignores, and where its hooks and config are. */
import { controlsNamedIn } from "../../../core/guard/jail_git.ts";
import type { Site } from "../../../core/guard/rules.ts";
import { execute } from "./process.ts";

/** Those of `paths` that git ignores. By `rules only`, a tracked file may count, but the index need not be read. */
export async function ignored(site: Site, paths: readonly string[], by?: "rules only"): Promise<Set<string>> {
  if (!site.inGit || paths.length === 0) return new Set();
  // Git gives up at a path in a submodule or behind a link. What it has not named by then counts as not ignored.
  const args = ["-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin", ...by ? ["--no-index"] : []];
  const input = paths.map((path) => `./${path}`).join("\0");
  const { stdout } = await execute("git", args, { cwd: site.project[0], input });
  return new Set(stdout.toString().split("\0").filter(Boolean).map((path) => path.slice(2)));
}

export async function controlsOf({ inGit, project: [root], home }: Site): Promise<string[]> {
  if (!inGit) return [];
  const { stdout } = await execute("git", ["config", "--list", "--show-origin", "-z"], { cwd: root });
  return controlsNamedIn(stdout.toString(), root, home);
}
