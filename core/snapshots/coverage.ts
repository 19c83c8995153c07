/** Which files a snapshot speaks for. */
import { basename, isWithin, shortPath } from "../util/path.ts";
import type { Coverage, Entry, FileChange, Snapshot, Version } from "./snapshot.ts";

/** The ignore rules where no repository has its own: folders that a tool can make again. */
export const DEFAULT_IGNORED: readonly string[] = [
  "node_modules/",
  ".venv/",
  "__pycache__/",
  ".*_cache/",
  ".cache/",
  ".gradle/",
  ".tox/",
  "target/",
];

const REMADE = new RegExp(
  `(^|/)(${DEFAULT_IGNORED.map((rule) => rule.replace(".", "\\.").replace("*", "[^/]*")).join("|")})`,
);

/** The folder that snapshots cover. A repository of dotfiles must not bring in all of home. */
export function coveredFolder(
  { cwd, root, home, cwdIgnored }: { cwd: string; root: string; home: string; cwdIgnored: boolean },
): string {
  return cwdIgnored || isWithin(home, root) ? cwd : root;
}

/** The absolute `excluded` paths that lie in `top`, from there. One that holds `cwd` would hide the work itself. */
export function excludedIn(top: string, cwd: string, excluded: readonly string[]): string[] {
  return excluded.filter((path) => isWithin(path, top) && !isWithin(cwd, path)).map((path) => shortPath(path, top));
}

/** The folders above a path, outermost first. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) folders.push(path.slice(0, end));
  return folders;
}

/** Every folder that holds one of `paths`, each after those above it. */
export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    if (folders.has(path.slice(0, path.lastIndexOf("/") + 1).slice(0, -1))) continue;
    for (const folder of foldersAbove(path)) folders.add(folder);
  }
  return folders;
}

/** A test for whether a path is one of `places` or lies in one. */
export function among(places: readonly string[]): (path: string) => boolean {
  return (path) => places.some((place) => isWithin(path, place));
}

/** Gaps for `places`, be they files or folders. */
export function gapsAt(places: readonly string[]): string[] {
  return places.flatMap((place) => [place, `${place}/`]);
}

/** Git's sorted list of what is ignored also names a folder that merely holds only ignored files. That is no gap. */
export function ignoredGaps(listed: readonly string[]): string[] {
  return listed.filter((path, i) => !(path.endsWith("/") && listed[i + 1]?.startsWith(path)));
}

export function isRules(path: string): boolean {
  return basename(path) === ".gitignore";
}

/** `gaps` without those in a folder that ignores its own `.gitignore`, as a cache does. No rewind changes that rule. */
export function ignoredByHeldRules(gaps: readonly string[]): string[] {
  const own = new Set(gaps.filter(isRules));
  return gaps.filter((gap) => !foldersAbove(gap).some((folder) => own.has(`${folder}/.gitignore`)));
}

/** The gaps whose change is worth telling of, outermost first. A folder that a tool can make again counts as one. */
export function watchedGaps(gaps: readonly string[]): string[] {
  const places = gaps.map((gap) => {
    const folder = REMADE.exec(gap);
    return (folder ? gap.slice(0, folder.index + folder[0].length) : gap).replace(/\/$/, "");
  });
  return [...new Set([".git", ...places])].filter((path) => basename(path) !== "__pycache__")
    .map((path) => ({ path, depth: path.split("/").length })).sort((a, b) => a.depth - b.depth).map(({ path }) => path);
}

/** A test for whether a path that the snapshot lacks was really not there. */
export function covers({ gaps, absent }: Coverage): (path: string) => boolean {
  const [unknown, known] = [new Set(gaps), new Set(absent)];
  return (path) =>
    known.has(path) || !(unknown.has(path) || foldersAbove(path).some((folder) => unknown.has(`${folder}/`)));
}

/** Gives the version of a snapshot's file from its entry in the tree. */
export function versionReader(snapshot: Snapshot): (path: string, entry?: Entry) => Version {
  const [isCovered, modes] = [covers(snapshot), new Map(snapshot.modes)];
  return (path, entry) =>
    entry ? `${entry.object} ${entry.kind} ${modes.get(path) ?? ""}` : isCovered(path) ? "" : null;
}

/** Two moments with the same files share an id, which can vouch only for what both covered. */
export function sharedCoverage(a: Coverage, b: Coverage): Coverage {
  return {
    gaps: [...new Set([...a.gaps, ...b.gaps])],
    absent: [...new Set([...a.absent, ...b.absent])].filter(covers(a)).filter(covers(b)),
  };
}

/** `changes` without the files that one side lacks only because it did not cover them. */
export function knownChanges(changes: readonly FileChange[], from: Coverage, to: Coverage): FileChange[] {
  const known = { added: covers(from), deleted: covers(to), changed: () => true };
  return changes.filter(({ path, status }) => known[status](path));
}
