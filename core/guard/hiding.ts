/** Keeps secrets from the calls that do not name them: in the jail, and in the results of the `grep` tool. */
import type { Classification, CommandPart, Disk } from "../bash/command.ts";
import { isGuarded } from "../modes/mode.ts";
import { basename, join } from "../util/path.ts";
import { listed } from "../util/text.ts";
import { baseOf, isGrantedPath, isOwnPlace, touches } from "./paths.ts";
import type { Rules, Site, ToolCall } from "./rules.ts";
import { isDotEnv, isSecret, isSshKey, pathsIn, storesOf } from "./secrets.ts";

const SSH_USERS = "git gh ssh ssh-add ssh-keygen scp sftp rsync";

/** Folders in which no secret is looked for. */
const UNSEARCHED = [".git", "node_modules"];

/** Without one of these, ripgrep passes over dotfiles. */
const SEARCHES_HIDDEN = /^-(\w*[ug.]|-(hidden|unrestricted|i?glob))/;

/**
 * The paths that look empty to a jailed line. A store stays in sight of its own program, unless the line also runs
 * code that could be anything. A `.env` is hidden only from a search in a line that just reads, so that tests can load it.
 */
export function hiddenPaths({ effect, parts }: Classification, rules: Rules, disk: Disk): string[] {
  const { site, mode, secret_paths = [] } = rules;
  if (!isGuarded(mode)) return [];
  const programs = parts.every((part) => part.effect !== "run") ? parts.map(({ verb }) => verb[0]) : [];
  const isUsed = (users: string): boolean => users.split(" ").some((name) => programs.includes(name));
  const inside = (folder: string): string[] => pathsIn(folder, disk);
  const searches = effect === "read" || effect === "scratch"
    ? parts.filter(({ verb, mentions = [] }) => verb[0] !== "git" && mentions.some(({ kind }) => kind === "tree"))
    : [];
  // To git, a file that is hidden has been emptied, and it would commit that. A line that only reads cannot.
  const inProject = isUsed("git") && searches.length === 0 ? [] : [
    ...searches.flatMap((part) => envsSearched(part, site, disk)),
    ...secret_paths.flatMap((glob) => matchesOf(glob, site, disk)),
  ];
  return [
    ...storesOf(site).filter(({ users }) => !isUsed(users)).map(({ path }) => path),
    ...isUsed(SSH_USERS) ? [] : inside(join(site.home, ".ssh")).filter((path) => isSshKey(path, site)),
    ...inProject,
  ].filter((path) => !isGrantedPath(path, rules, "secret"));
}

/** The paths at or under `path` that are wanted, down to `depth`. Links are not followed. */
function walk(path: string, depth: number, isWanted: (path: string) => boolean, disk: Disk): string[] {
  if (isWanted(path)) return [path];
  const names = depth > 0 && disk.isDirectory(path) && disk.realPath(path) === path ? disk.list(path) : [];
  return names.filter((name) => !UNSEARCHED.includes(name)).flatMap((name) =>
    walk(join(path, name), depth - 1, isWanted, disk)
  );
}

/** The `.env` files that a search would come across. To find them costs less than the search itself. */
function envsSearched({ mentions = [], verb, rest }: CommandPart, site: Site, disk: Disk): string[] {
  if (verb[0] === "rg" && !rest.some((word) => SEARCHES_HIDDEN.test(word))) return [];
  const isEnv = (path: string): boolean => isDotEnv(basename(path)) && !disk.isDirectory(path);
  return mentions.filter(({ path, kind }) => kind === "tree" && isOwnPlace(path, site)).flatMap(({ path }) =>
    walk(path, Infinity, isEnv, disk)
  );
}

function matchesOf(glob: string, site: Site, disk: Disk): string[] {
  const depth = glob.includes("**") || !glob.includes("/") ? Infinity : glob.split("/").length;
  const start = glob.includes("/") ? baseOf(glob, site) : site.project[0];
  return walk(start, depth, (path) => touches({ path, kind: "file" }, [glob], site), disk);
}

/** The result of the `grep` tool, which no jail holds, without its lines from secrets. Each line begins with its file. */
export function withoutSecrets({ tool, reads = [] }: ToolCall, result: string, rules: Rules): string {
  if (tool !== "grep" || !isGuarded(rules.mode)) return result;
  const all = result.split("\n");
  const filesOf = (line: string): string[] =>
    [...line.matchAll(/([:-])\d+\1 /g)].slice(0, 3).map(({ index }) => line.slice(0, index));
  const secret = [...new Set(all.flatMap(filesOf))].filter((file) =>
    reads.some(({ path }) => basename(path) !== file && isSecret({ path: join(path, file), kind: "file" }, rules))
  );
  if (secret.length === 0) return result;
  const kept = all.filter((line) => !filesOf(line).some((file) => secret.includes(file)));
  return [...kept, `[Matches in ${listed(secret)} are left out, as they may be credentials.]`].join("\n");
}
