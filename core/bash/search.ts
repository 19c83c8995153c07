/** Looks on the disk for what a `find` would remove, so that those files are its targets and not all of its folder. */
import { absolute, basename, join } from "../util/path.ts";
import type { Disk, Invocation, Target } from "./command.ts";
import { isDiverting } from "./environment.ts";
import type { Outcome } from "./interpreter.ts";
import { type Removal, removalOf } from "./readers/find_removal.ts";
import { trees } from "./readers/reader.ts";
import type { Shell } from "./shell.ts";
import { isKnown } from "./unknown.ts";

/** Directory entries that may be looked at for one command line. */
const MAX_ENTRIES = 30_000;
const MAX_MATCHES = 500;

/** All that a call removes, if it is a plain `find` whose search can be followed to its end. */
export function removedByFind(shell: Shell, call: Invocation, { part, cwd }: Outcome): Target[] | undefined {
  const { disk } = shell.place;
  if (part.verb[0] !== "find" || !disk || part.opaque || part.effect === "scratch") return undefined;
  const removal = removalOf(part.rest);
  if (!removal || !cwd.every(isKnown) || [...call.variables.keys()].some(isDiverting)) return undefined;

  const paths = new Set<string>();
  for (const folder of cwd) {
    for (const word of removal.roots) {
      const root = absolute(folder, word);
      // Whether a link is followed here depends on how it is spelled, and a missing folder may yet be made.
      if (disk.realPath(word.startsWith("/") ? word : `${folder}/${word}`) !== root) return undefined;
      const found = disk.isDirectory(root) ? search(root, basename(word), removal, disk, shell) : undefined;
      if (!found) return undefined;
      // As with a glob, the pattern stands for what the line may yet make.
      for (const path of found.length > 0 ? found : removal.names.map(({ glob }) => join(root, glob))) paths.add(path);
    }
  }
  return paths.size > MAX_MATCHES ? undefined : trees([...paths]);
}

/** The matches under a real folder. Links are not followed, and a folder that matches stands for all inside it. */
function search(root: string, rootName: string, removal: Removal, disk: Disk, shell: Shell): string[] | undefined {
  const { names, type, minDepth, maxDepth } = removal;
  const found: string[] = [];
  const stack = [{ path: root, name: rootName, depth: 0 }];
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    const { path, name, depth } = entry;
    // A name that was not valid text no longer leads to its file.
    if (found.length > MAX_MATCHES || name.includes("\uFFFD")) return undefined;
    const isFolder = disk.isDirectory(path) && disk.realPath(path) === path;
    if (depth >= minDepth && type !== (isFolder ? "f" : "d") && names.some(({ pattern }) => pattern.test(name))) {
      found.push(path);
    } else if (isFolder && depth < maxDepth) {
      if (shell.entriesSeen > MAX_ENTRIES) return undefined;
      const inside = disk.list(path);
      if ((shell.entriesSeen += inside.length) > MAX_ENTRIES) return undefined;
      for (const name of inside) stack.push({ path: join(path, name), name, depth: depth + 1 });
    }
  }
  return found;
}
