/** From the words that name files to what they really touch, and whether that is only scratch. */
import { globMatcher } from "../util/glob.ts";
import { absolute, basename, dirname, isWithin } from "../util/path.ts";
import type { CommandEffect, Disk, Place, Target } from "./command.ts";
import { fillUnknown, isKnown, mayLeaveFolder } from "./unknown.ts";

export interface Change {
  readonly effect: CommandEffect;
  /** Absent when some target cannot be known. */
  readonly targets?: readonly Target[];
}

const STREAM = /^\/dev\/(null|stdout|stderr|tty|fd\/(1|2|63))$/;
const GLOB = /[*?[]/;
const MAX_MATCHES = 2000;
/** No system takes a longer path. */
export const MAX_PATH = 4096;

export function tempDirs(place: Place): readonly string[] {
  return typeof place.tempDir === "string" ? [place.tempDir] : place.tempDir;
}

/** Whether a word names no file, but a stream of the command's own. */
export function isStream(word: string): boolean {
  return STREAM.test(word);
}

export function isInProject(path: string, place: Place): boolean {
  return (place.project ?? [place.cwd]).some((folder) => isWithin(path, folder));
}

/** Whether a target is in the temp directory, and touches neither the project nor a home that lives there. */
export function isScratch({ path, kind }: Target, place: Place): boolean {
  return tempDirs(place).some((temp) => {
    if (!isWithin(path, temp) || (path === temp && kind === "tree") || isInProject(path, place)) return false;
    const project = place.project ?? [place.cwd];
    const kept = place.home === temp ? project : [...project, place.home];
    return !kept.some((folder) =>
      isWithin(folder, temp) && (isWithin(path, folder) || (kind === "tree" && couldHold(path, folder)))
    );
  });
}

/** Whether `folder` lies under `path`, which may be a glob. */
function couldHold(path: string, folder: string): boolean {
  if (!GLOB.test(path)) return isWithin(folder, path);
  const names = folder.split("/");
  return path.split("/").every((glob, i) => names[i] === undefined || names[i] === glob || globMatcher(glob)(names[i]));
}

/** The effect of changing `named`, from any of the directories `cwd`, by a program whose changes are `effect`. */
export function assess(named: readonly Target[], effect: CommandEffect, cwd: readonly string[], place: Place): Change {
  const targets: Target[] = [];
  let unknown: "temp" | "anywhere" | undefined;
  for (const { path: word, kind } of named) {
    if (isStream(word)) continue;
    for (const path of word.startsWith("/") ? [word] : cwd.map((folder) => `${folder}/${word}`)) {
      const found = isKnown(path)
        ? locate(path, place.disk)
        : mayLeaveFolder(path)
        ? undefined
        : locate(fillUnknown(path, "*"), place.disk);
      if (found) { for (const real of found) targets.push({ path: real, kind }); }
      else if (unknown !== "anywhere") unknown = startsInTemp(path, kind, place) ? "temp" : "anywhere";
    }
  }
  if (targets.some(({ path }) => /^\/(dev(?!\/shm)|proc|sys)\//.test(path))) return { effect: "destroy" };
  const scratch = unknown !== "anywhere" && targets.every((target) => isScratch(target, place));
  if (unknown) return { effect: scratch && effect !== "destroy" ? "run" : effect };
  return { effect: targets.length === 0 ? "read" : scratch ? "scratch" : effect, targets };
}

function startsInTemp(path: string, kind: Target["kind"], place: Place): boolean {
  if (path.length > MAX_PATH) return false;
  const start = absolute("/", `${fillUnknown(path, "\0").split("\0")[0]}_`);
  return path.startsWith("/") && isScratch({ path: place.disk?.realPath(start) ?? start, kind }, place);
}

/** Every path that a word touches. A symlink counts twice: some programs replace it, and others write through it. */
export function locate(path: string, disk: Disk | undefined): string[] | undefined {
  const isGlob = GLOB.test(path);
  // Where `..` leads after a glob depends on what the glob matches.
  if (path.length > MAX_PATH || (isGlob && /\/\.\.(\/|$)/.test(path.slice(path.search(GLOB))))) return undefined;
  if (!disk) return [absolute("/", path)];
  const matches = isGlob ? expand(path, disk) : [];
  if (!matches) return undefined;
  const both = [path, ...matches].flatMap((each) => [
    absolute(disk.realPath(dirname(each)), basename(each)),
    disk.realPath(each),
  ]);
  return [...new Set(both)];
}

function expand(glob: string, disk: Disk): string[] | undefined {
  let paths = [""];
  for (const name of glob.split("/").filter(Boolean)) {
    if (!GLOB.test(name)) paths = paths.map((path) => `${path}/${name}`);
    else {
      const matches = globMatcher(name);
      const visible = (entry: string): boolean => name.startsWith(".") || !entry.startsWith(".");
      paths = paths.flatMap((path) =>
        disk.list(path || "/").filter((entry) => visible(entry) && matches(entry)).map((entry) => `${path}/${entry}`)
      );
    }
    if (paths.length > MAX_MATCHES) return undefined;
  }
  return paths;
}

/** Whether a word stands for exactly one path that can be read off the text. */
export function isLiteral(word: string): boolean {
  return isKnown(word) && !GLOB.test(word);
}
