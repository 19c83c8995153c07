/** Reads what the test for weakened checks needs out of two snapshots. */
import type { Site } from "../../core/guard/rules.ts";
import { filesToRead, findWeakening, type Texts } from "../../core/loop/weakening.ts";
import { shortPath } from "../../core/path.ts";
import { changesBetween, git } from "./git.ts";

async function readFiles(site: Site, tree: string, paths: readonly string[]): Promise<Texts> {
  const output = await git(site, ["cat-file", "--batch"], { input: paths.map((path) => `${tree}:${path}\n`).join("") });
  const texts = new Map<string, string>();
  let at = 0;
  for (const path of paths) {
    const end = output.indexOf("\n", at);
    const size = /^\w+ (?:blob|tree) (\d+)$/.exec(output.toString("utf8", at, end))?.[1];
    at = end + 1;
    if (size === undefined) continue;
    texts.set(path, new TextDecoder().decode(output.subarray(at, at + Number(size))));
    at += Number(size) + 1;
  }
  return texts;
}

export async function assess(site: Site, from: string, to: string, commands: readonly string[]): Promise<string[]> {
  const changes = await changesBetween(site, from, to);
  const paths = filesToRead(changes, shortPath(site.cwd, site.project[0])).filter((path) => !path.includes("\n"));
  const [before, after] = await Promise.all([readFiles(site, from, paths), readFiles(site, to, paths)]);
  return findWeakening(changes, commands, before, after);
}
