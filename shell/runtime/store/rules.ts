/** Applies the ignore rules that a snapshot holds, which need not be those on disk. */
import { mkdirSync, writeFileSync } from "node:fs";
import { among, covers, ignoredByHeldRules, isRules } from "../../../core/snapshots/coverage.ts";
import { isSafePath } from "../../../core/snapshots/restore.ts";
import type { Entry, Snapshot } from "../../../core/snapshots/snapshot.ts";
import { walk } from "./disk.ts";
import { encode, fields, joinFields, native } from "./names.ts";
import { entriesOf, treeOf } from "./objects.ts";
import type { Project } from "./project.ts";
import type { Vault } from "./vault.ts";

/** Those of `paths` that the `.gitignore` files among `entries` ignore. A folder ends in a slash. */
export function ignoredBy(
  { vault, project, entries }: { vault: Vault; project: Project; entries: ReadonlyMap<string, Entry> },
  paths: readonly string[],
): Promise<string[]> {
  return vault.withScratch(async (scratch) => {
    mkdirSync(`${scratch}/files`);
    writeFileSync(`${scratch}/rules`, encode(await project.rules()));
    const git = vault.gitAt(`${scratch}/files`, `${scratch}/index`);
    await git(["read-tree", "--reset", "-u", await treeOf(vault, [...entries].filter(([path]) => isRules(path)))]);
    // Git would take a name that ends in a slash to match the blank line of a file with CRLF line ends.
    for (const path of paths.filter((path) => path.endsWith("/"))) {
      mkdirSync(native(`${scratch}/files/${path}`), { recursive: true });
    }
    const names = new Map(paths.map((path) => [`./${path.replace(/\/$/, "")}`, path]));
    const check = ["-c", `core.excludesFile=${scratch}/rules`, "check-ignore", "--no-index", "-z", "--stdin"];
    const ignored = await git(check, { input: joinFields([...names.keys()]), tolerated: [1] });
    return fields(ignored).map((name) => names.get(name)!);
  });
}

/** What is on disk and ignored `now`, but that `target` neither had nor would ignore. */
export async function exposedBy(vault: Vault, project: Project, now: Snapshot, target: Snapshot): Promise<string[]> {
  const entries = await entriesOf(vault.git(), target.tree);
  const [isCovered, isExcluded] = [covers(target), among(project.excluded)];
  const exposed = async (paths: readonly string[]): Promise<string[]> => {
    const fresh = paths.filter((path) => isCovered(path) && !entries.has(path) && !isExcluded(path));
    const ignored = new Set(fresh.length > 0 ? await ignoredBy({ vault, project, entries }, fresh) : []);
    return fresh.filter((path) => !ignored.has(path));
  };
  const files: string[] = [];
  for (const gap of await exposed(ignoredByHeldRules(now.gaps))) {
    await walk(`${project.top}/${gap.replace(/\/$/, "")}`, (path, stats) => {
      if (!stats.isDirectory()) files.push(path.slice(project.top.length + 1));
    });
  }
  return exposed(files.filter(isSafePath));
}
