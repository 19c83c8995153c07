/** Puts the working tree back to a snapshot. */
import { chmodSync, lstatSync, mkdirSync, rmdirSync, rmSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import type { Site } from "../../../core/guard/rules.ts";
import type { FileChange } from "../../../core/rewind/files.ts";
import { attempt, DISK } from "../disk.ts";
import { changesBetween, fields, git, keep, snapshot, withIndex } from "./git.ts";

/** What a rewind to `target` would do, and a snapshot of all that it would touch. */
export async function planRewind(site: Site, target: string): Promise<{ present: string; changes: FileChange[] }> {
  await git(site, ["cat-file", "-e", "--end-of-options", target]).catch(() => {
    throw new Error("That snapshot is no longer in the repository: snapshots are kept for 30 days.");
  });
  let present = await snapshot(site);
  let changes = await changesBetween(site, present, target);
  const hidden = changes.filter(({ status }) => status === "added").flatMap(({ path }) =>
    inTheWay(site.project[0], path)
  );
  if (hidden.length > 0) {
    present = await snapshot(site, hidden);
    changes = await changesBetween(site, present, target);
  }
  await keep(site, present);
  const rulesDiffer = changes.some(({ path }) => path.endsWith(".gitignore"));
  const spared = new Set(rulesDiffer ? await ignoredAt(site, target, changes) : []);
  return { present, changes: changes.filter(({ path }) => !spared.has(path)) };
}

/** What restoring `path` would overwrite, ignored or not: a file there or in a folder's place, or all in a folder there. */
function inTheWay(root: string, path: string): string[] {
  const stats = attempt(() => lstatSync(join(root, path)));
  if (stats?.isDirectory()) return DISK.list(join(root, path)).flatMap((name) => inTheWay(root, join(path, name)));
  if (stats) return [path];
  const folder = dirname(path);
  return DISK.isDirectory(join(root, folder)) ? [] : inTheWay(root, folder);
}

/** A file that was ignored then, such as `.env`, is not in the snapshot, but is not new either. */
function ignoredAt(site: Site, target: string, changes: readonly FileChange[]): Promise<string[]> {
  return withIndex(async (env, folder) => {
    const tree = join(folder, "tree");
    mkdirSync(tree);
    await git(site, ["read-tree", target], { env });
    const rules = await git(site, ["ls-files", "-z", "--", ":(glob)**/.gitignore"], { env });
    await git(site, ["checkout-index", `--prefix=${tree}/`, "-z", "--stdin"], { env, input: rules.toString() });
    const input = changes.filter(({ status }) => status === "deleted").map(({ path }) => `./${path}`).join("\0");
    const names = await git(site, [`--work-tree=${tree}`, "check-ignore", "--no-index", "-z", "--stdin"], {
      env,
      input,
      tolerated: [1],
    });
    return fields(names).map((path) => path.slice(2));
  });
}

export function applyRewind(site: Site, target: string, changes: readonly FileChange[]): Promise<void> {
  const [root] = site.project;
  return withIndex(async (env) => {
    await git(site, ["read-tree", target], { env });
    for (const { path } of changes.filter(({ status }) => status === "deleted")) {
      rmSync(join(root, path), { force: true });
      let folder = dirname(join(root, path));
      while (folder !== root && folder !== site.cwd && attempt(() => (rmdirSync(folder), true))) {
        folder = dirname(folder);
      }
    }
    const restored = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
    const statsOf = (path: string): Stats | undefined => attempt(() => lstatSync(join(root, path)));
    const before = restored.map(statsOf);
    await git(site, ["checkout-index", "--force", "-z", "--stdin"], { env, input: restored.join("\0") });
    // Git knows only whether a file is executable, and a private one must stay private.
    restored.forEach((path, i) => {
      const [old, now] = [before[i], statsOf(path)];
      if (old?.isFile() && now?.isFile()) {
        chmodSync(join(root, path), (old.mode & 0o666) | (now.mode & (old.mode & 0o444) >> 2));
      }
    });
  });
}
