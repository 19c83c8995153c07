/** Which paths a set of rules protects, and which it lets be written. */
import type { Target } from "../bash/command.ts";
import { isScratch } from "../bash/targets.ts";
import { isReadOnly } from "../modes/mode.ts";
import { globBase, globMatcher } from "../util/glob.ts";
import { absolute, dirname, isWithin, shortPath } from "../util/path.ts";
import type { Rules, Site } from "./rules.ts";

/** A glob and a path, both from the project's root unless the glob names a place of its own. */
function align(glob: string, path: string, site: Site): [string, string] | undefined {
  const { project: [root], home, tempDirs } = site;
  if (glob.startsWith("/")) return [glob, path];
  if (glob.startsWith("~/")) return isWithin(path, home) ? [glob.slice(2), shortPath(path, home)] : undefined;
  // A glob for any folder holds in the temp directory as well.
  const inTemp = glob.startsWith("**/") && isScratch({ path, kind: "file" }, { ...site, tempDir: tempDirs });
  const base = [root, ...inTemp ? tempDirs : []].find((folder) => isWithin(path, folder));
  return base === undefined ? undefined : [glob.replace(/^\.\//, ""), shortPath(path, base)];
}

/** As in `.gitignore`, a glob that matches a folder covers all inside it. */
function covers(glob: string, path: string, site: Site, folders: boolean): boolean {
  const aligned = align(glob.replace(/(?<=.)\/$/, ""), path, site);
  if (!aligned) return false;
  const matches = globMatcher(aligned[0]);
  for (let each = aligned[1]; each !== "." && each !== "/"; each = dirname(each)) {
    if (matches(each)) return true;
    if (!folders) break;
  }
  return false;
}

function baseOf(glob: string, { project: [root], home }: Site): string {
  return absolute(root, globBase(glob).replace(/^~(?=\/|$)/, home));
}

/** The package's files and config, the host's settings and extensions, and the inside of any `.git`. */
export function isOwnFile({ path, kind }: Target, { protectedPaths, protectedFolders = [] }: Site): boolean {
  const lower = path.toLowerCase();
  const takesAlong = kind === "tree" && protectedFolders.some((folder) => isWithin(lower, folder.toLowerCase()));
  return /\/\.git(\/|$)/.test(lower) || protectedPaths.some((each) => {
    const kept = each.toLowerCase();
    return isWithin(lower, kept) || (takesAlong && isWithin(kept, lower));
  });
}

export function isProtected({ path, kind }: Target, { site, protected_paths = [] }: Rules): boolean {
  return protected_paths.some((glob) =>
    covers(glob, path, site, true) ||
    (!glob.includes("/") && covers(`**/${glob}`, path, site, true) && isWithin(path, site.project[0])) ||
    (kind === "tree" && globBase(glob) !== "" && isWithin(baseOf(glob, site), path))
  );
}

export function isWritable({ path, kind }: Target, { mode, site, grants = [] }: Rules): boolean {
  if (grants.some((grant) => grant.kind === "path" && grant.words[0] === path)) return true;
  if (isReadOnly(mode)) return false;
  return mode.writable_paths?.some((glob) => {
    if (covers(glob, path, site, globBase(glob) === glob)) return true;
    // A folder may be made if a writable file could be in it.
    const base = baseOf(glob, site);
    return kind === "folder" && (isWithin(base, path) || (glob.includes("**") && isWithin(path, base)));
  }) ?? true;
}

export function mayChange(target: Target, rules: Rules): boolean {
  return isWritable(target, rules) && !isOwnFile(target, rules.site) && !isProtected(target, rules);
}
