/** From a row's `writes` and a reader's finding to the files that a call changes. */
import { absolute, basename } from "../util/path.ts";
import type { Place, Target } from "./command.ts";
import { type Args, valuesOf } from "./options.ts";
import { files, type Finding, trees } from "./readers/reader.ts";
import type { Writes } from "./row.ts";
import { assess, type Change, isInProject } from "./targets.ts";
import { ANY, isKnown, NAME } from "./unknown.ts";

/** The words that name what a program writes. */
export function written(writes: Exclude<Writes, "cwd" | "repository">, args: Args, place: Place): Target[] {
  const { operands } = args;
  switch (writes) {
    case "files":
      return files(operands);
    case "trees":
      return trees(operands);
    case "folders":
      return operands.map((path) => ({ path, kind: "folder" }));
    case "rest":
      return trees(operands.slice(1));
    case "first":
      return trees(operands.slice(0, 1));
    case "last":
      return trees(operands.slice(-1).filter((last) => last !== "-"));
    case "copy":
    case "move": {
      const into = valuesOf(args, ["-t", "--target-directory"]).findLast(Boolean);
      const sources = into ? operands : operands.slice(0, -1);
      const last = into ?? operands.at(-1) ?? ANY;
      const isFolder = into !== undefined || sources.length > 1 || /(^|\/)\.{0,2}$/.test(last) ||
        place.disk?.isDirectory(absolute(place.cwd, last));
      const inside = sources.map((source) => `${last}/${isKnown(basename(source)) ? basename(source) : NAME}`);
      const landing = isFolder ? inside.map((path) => path.replace(/\/\.$/, `/${NAME}`)) : [last];
      return trees(writes === "move" ? [...sources, ...landing] : landing);
    }
  }
}

/** The effect of changing `named`, and files that are not named in the folders that the finding gives. */
export function changeOf(
  writes: Writes | undefined,
  named: readonly Target[],
  { within, writing = "write" }: Finding,
  cwd: readonly string[],
  place: Place,
): Change {
  if (!within) return assess(named, writing, cwd, place);
  if (writes === "repository") {
    const { effect, targets } = assess([...named, ...files(within)], writing, cwd, place);
    const isElsewhere = effect !== "scratch" && targets?.some(({ path }) => !isInProject(path, place));
    return { effect, targets: isElsewhere ? trees(targets!.map(({ path }) => path)) : undefined };
  }
  // What is inside the temp directory is scratch, though that directory itself is not.
  const change = assess([...named, ...trees(within.map((folder) => `${folder}/${NAME}`))], writing, cwd, place);
  if (change.effect === "scratch") return writes === "cwd" ? { effect: "scratch" } : change;
  const { targets } = assess([...named, ...trees(within)], writing, cwd, place);
  // To name the whole project for an unpacked archive would claim every file in it, the protected ones too.
  const isVague = writes === "cwd" && targets?.every(({ path }) => (place.project ?? [place.cwd]).includes(path));
  return { effect: change.effect, targets: isVague ? undefined : targets };
}
