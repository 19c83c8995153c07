/** Which paths a set of rules protects, and which it lets be written. */
import type { Target } from "../bash/command.ts";
import { isScratch } from "../bash/targets.ts";
import { isReadOnly, type Permissions } from "../modes/mode.ts";
import { globBase, globMatcher } from "../util/glob.ts";
import { absolute, dirname, isWithin, shortPath } from "../util/path.ts";
import { cacheFolders, workFolders } from "./jail_caches.ts";
import type { Grant, Rules, Site } from "./rules.ts";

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

export function baseOf(glob: string, { project: [root], home }: Site): string {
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

export function isProtected(target: Target, { site, protected_paths = [] }: Rules): boolean {
  return touches(target, protected_paths, site);
}

/** Whether the target is, holds or lies in something that a glob names. A bare name is found in any folder of the project. */
export function touches({ path, kind }: Target, globs: readonly string[], site: Site): boolean {
  return globs.some((glob) =>
    covers(glob, path, site, true) ||
    (!glob.includes("/") && covers(`**/${glob}`, path, site, true) && isWithin(path, site.project[0])) ||
    (kind === "tree" && globBase(glob) !== "" && isWithin(baseOf(glob, site), path))
  );
}

export function isGrantedPath(path: string, { grants = [] }: Rules, as: Grant["kind"] = "path"): boolean {
  return grants.some(({ kind, words }) => kind === as && words[0] === path);
}

export function isWritable({ path, kind }: Target, rules: Rules): boolean {
  const { mode, site } = rules;
  if (isGrantedPath(path, rules)) return true;
  if (isReadOnly(mode)) return false;
  if (!mode.writable_paths) return mode.bash_policy === "off" || isInBounds(path, mode, site);
  return mode.writable_paths.some((glob) => {
    if (covers(glob, path, site, globBase(glob) === glob)) return true;
    // A folder may be made if a writable file could be in it.
    const base = baseOf(glob, site);
    return kind === "folder" && (isWithin(base, path) || (glob.includes("**") && isWithin(path, base)));
  });
}

/** In the project or the temp directory. A home that lies in the temp directory is no part of it. */
export function isOwnPlace(path: string, site: Site): boolean {
  return workFolders(site).some((folder) => isWithin(path, folder)) ||
    isScratch({ path, kind: "file" }, { ...site, tempDir: site.tempDirs });
}

function isInBounds(path: string, { bash_policy }: Permissions, site: Site): boolean {
  return isOwnPlace(path, site) ||
    (bash_policy === "contained" && cacheFolders(site, {}).some((folder) => isWithin(path, folder)));
}

export function mayChange(target: Target, rules: Rules): boolean {
  return isWritable(target, rules) && !isOwnFile(target, rules.site) && !isProtected(target, rules);
}
