/** Puts the working tree back to a snapshot. */
import { lstatSync, mkdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileChange } from "../../core/event.ts";
import type { Site } from "../../core/guard/rules.ts";
import { attempt } from "../disk.ts";
import { changesBetween, fields, git, keep, snapshot, withIndex } from "./git.ts";

/** What a rewind to `target` would do, and a snapshot of all that it would touch. */
export async function planRewind(site: Site, target: string): Promise<{ present: string; changes: FileChange[] }> {
  await git(site, ["cat-file", "-e", "--end-of-options", target]).catch(() => {
    throw new Error("That snapshot is no longer in the repository: snapshots are kept for 30 days.");
  });
  let present = await snapshot(site);
  let changes = await changesBetween(site, present, target);
  // A file that is ignored now, but was not then, is about to be overwritten.
  const hidden = changes.filter(({ path, status }) =>
    status === "added" && attempt(() => !lstatSync(join(site.project[0], path)).isDirectory())
  );
  if (hidden.length > 0) {
    present = await snapshot(site, hidden.map(({ path }) => path));
    changes = await changesBetween(site, present, target);
  }
  await keep(site, present);
  const spared = changes.some(({ path }) => path.endsWith(".gitignore")) ? await ignoredAt(site, target, changes) : [];
  return { present, changes: changes.filter(({ path }) => !spared.includes(path)) };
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
      tolerated: 1,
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
    const input = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path).join("\0");
    await git(site, ["checkout-index", "--force", "-z", "--stdin"], { env, input });
  });
}
