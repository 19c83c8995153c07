/** Reads what the test for weakened checks needs out of two snapshots. */
import type { Site } from "../../../core/guard/rules.ts";
import { filesToRead, findWeakening, scriptsToRead } from "../../../core/proof/weakening.ts";
import { join, shortPath } from "../../../core/util/path.ts";
import { changesBetween, git, snapshot, submodules } from "./git.ts";

async function readFiles(site: Site, tree: string, wanted: readonly string[]): Promise<Map<string, string>> {
  const paths = wanted.filter((path) => !path.includes("\n"));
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
  const [root] = site.project;
  const folder = shortPath(site.cwd, root);
  const changes = await changesBetween(site, from, to);
  const paths = filesToRead(changes, folder);
  const [before, after] = await Promise.all([readFiles(site, from, paths), readFiles(site, to, paths)]);
  // A script may call further scripts.
  for (let size = -1; size < before.size;) {
    size = before.size;
    for (const [path, text] of await readFiles(site, from, scriptsToRead(commands, before, folder))) {
      before.set(path, text);
    }
  }
  const findings = findWeakening(changes, commands, before, after);

  // A snapshot knows a submodule only by its commit, so that is its baseline.
  for (const path of submodules(site)) {
    const commit = (await git(site, ["rev-parse", "--verify", "--quiet", `${from}:${path}`], { tolerated: [1] }))
      .toString().trim();
    const inner: Site = { ...site, cwd: join(root, path), project: [join(root, path)] };
    if (commit) {
      findings.push(
        ...(await assess(inner, commit, await snapshot(inner), commands)).map((finding) => `${path}/${finding}`),
      );
    }
  }
  return findings;
}
