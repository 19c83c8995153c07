/** What a command changed in the project's overlay. */
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Site } from "../../../core/guard/rules.ts";
import { shortPath } from "../../../core/util/path.ts";
import { attempt } from "../disk.ts";
import { ignored } from "../workspace/git.ts";

/** The files in `upper` that differ from the project's, and that git does not ignore. */
export async function changesIn(site: Site, upper: string): Promise<string[]> {
  const [root] = site.project;
  const written: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of attempt(() => readdirSync(join(upper, folder), { withFileTypes: true })) ?? []) {
      (entry.isDirectory() ? folders : written).push(join(folder, entry.name));
    }
  }
  const inGitDir = (path: string): boolean => path.startsWith(".git/");
  const skipped = await ignored(site, written.filter((path) => !inGitDir(path)), "rules only");
  // Opening a file for writing copies it up, whether or not it is then changed.
  const isSame = (path: string): boolean | undefined => {
    const [a, b] = [join(upper, path), join(root, path)];
    const [first, second] = [lstatSync(a), lstatSync(b)];
    return first.isFile() && first.mode === second.mode && first.size === second.size &&
      readFileSync(a).equals(readFileSync(b));
  };
  const changed = written.filter((path) => !skipped.has(path) && path !== ".git/index" && !attempt(() => isSame(path)));
  return [...new Set(changed.map((path) => inGitDir(path) ? ".git" : shortPath(join(root, path), site.cwd)))].sort();
}
