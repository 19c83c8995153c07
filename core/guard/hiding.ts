/** Keeps secrets from the calls that do not name them: finds what a search would meet, and what a jail hides. */
import { type Classification, type CommandPart, type Disk, onlyReads } from "../bash/command.ts";
import { isGuarded } from "../modes/mode.ts";
import { matchesAny } from "../util/glob.ts";
import { basename, isWithin, join } from "../util/path.ts";
import { baseOf, isGrantedPath, touches } from "./paths.ts";
import type { Rules, Site, ToolCall } from "./rules.ts";
import { isDotEnv, isSecret, isSshKey, pathsIn, storesOf } from "./secrets.ts";

const SSH_USERS = "git gh ssh ssh-add ssh-keygen scp sftp rsync";

/** Folders in which no secret is looked for. */
const UNSEARCHED = [".git", "node_modules", ".venv", "venv", ".tox"];

/** Git's commands that compare no file of the working tree with what git has. */
const IGNORES_CONTENT = ["grep", "log", "show", "branch", "rev-parse", "ls-files", "fetch"];

/**
 * The paths that look empty to a jailed line. A store stays in sight of its own program, unless the line also runs
 * code that could be anything. A `.env` is hidden only from a search in a line that just reads, so that tests can load it.
 */
export function hiddenPaths(call: ToolCall, rules: Rules, disk: Disk): string[] {
  const [{ site, mode }, { command }] = [rules, call];
  if (!command || !isGuarded(mode)) return [];
  const programs = runsCode(command) ? [] : command.parts.map(({ verb }) => verb[0]);
  const isUsed = (users: string): boolean => users.split(" ").some((name) => programs.includes(name));
  return [
    ...storesOf(site).filter(({ users }) => !isUsed(users)).map(({ path }) => path),
    ...isUsed(SSH_USERS) ? [] : pathsIn(join(site.home, ".ssh"), disk).filter((path) => isSshKey(path, site)),
    ...isUsed("git") ? [] : listedSecrets(rules, disk),
    ...hiddenFromSearches(call),
  ].filter((path) => !isGrantedPath(path, rules, "secret"));
}

function runsCode({ parts }: Classification): boolean {
  return parts.some(({ effect }) => effect === "run");
}

function isGitGrep({ verb }: CommandPart): boolean {
  return verb[0] === "git" && verb[1] === "grep";
}

export function hiddenFromSearches({ command, searched = [], tracked = [] }: ToolCall): string[] {
  if (!command || !onlyReads(command)) return [];
  return [...searched.map(({ path }) => path), ...command.parts.some(isGitGrep) ? tracked : []];
}

/** The git pathspecs of the secrets that a line could hide from git. There are none if it has no git, or hides nothing. */
export function secretsToAskGit({ command, searched = [] }: ToolCall, rules: Rules, disk: Disk): string[] {
  const { site, mode } = rules;
  if (!command?.parts.some(({ verb }) => verb[0] === "git") || !isGuarded(mode)) return [];
  const isSearch = onlyReads(command) && (searched.length > 0 || command.parts.some(isGitGrep));
  const named = isSearch || runsCode(command) ? listedSecrets(rules, disk) : [];
  return [
    ...isSearch ? [":(glob,icase)**/.env*"] : [],
    ...named.filter((path) => isWithin(path, site.project[0])).map((path) => `:(literal)${path}`),
  ];
}

/** To git, a hidden file has been emptied. It would commit that, or print the lost lines. This names the first such case. */
export function misledGit(call: ToolCall, rules: Rules): { part: CommandPart; path: string } | undefined {
  const { command, tracked = [] } = call;
  const part = command?.parts.find(({ verb, rest }) =>
    verb[0] === "git" && !IGNORES_CONTENT.includes(verb[1] ?? "") && !rest.includes("--no-index")
  );
  const hidden = command && runsCode(command) ? tracked : hiddenFromSearches(call);
  const path = tracked.find((path) =>
    isSecret({ path, kind: "file" }, rules) && hidden.some((each) => isWithin(path, each))
  );
  return part && path !== undefined ? { part, path } : undefined;
}

/** The secrets that a line's searches would come across. To find them costs less than the search itself. */
export function secretsSearched(command: Classification, rules: Rules, disk: Disk): NonNullable<ToolCall["searched"]> {
  if (!isGuarded(rules.mode)) return [];
  const searches = command.parts.filter(({ effect, verb, rest }) =>
    (effect === "read" || onlyReads(command)) &&
    (verb[0] !== "git" || verb[1] === "grep" || rest.includes("--no-index"))
  );
  // A folder that is itself a secret is asked about.
  const trees = searches.flatMap((part) =>
    (part.mentions ?? []).filter((each) => each.kind === "tree" && !isSecret(each, rules)).map((tree) => ({
      part,
      tree,
    }))
  );
  const named = trees.length > 0 ? listedSecrets(rules, disk) : [];
  const isEnv = (path: string): boolean => isDotEnv(basename(path)) && !disk.isDirectory(path);
  return trees.flatMap(({ part, tree: { path: folder, names = [] } }) => {
    const isTaken = (path: string): boolean =>
      disk.isDirectory(path) ||
      !names.findLast((glob) => matchesAny(basename(path), [glob.replace(/^!/, "")]))?.startsWith("!");
    const envs = (names.includes("!.*") || names.includes("!*")) && names.every((glob) => glob.startsWith("!"))
      ? []
      : walk(folder, Infinity, isEnv, disk);
    return [...envs, ...named.filter((path) => isWithin(path, folder))].filter(isTaken).map((path) =>
      part.effect === "read" ? { path, shownBy: part.text } : { path }
    );
  });
}

/** The paths at or under `path` that are wanted, down to `depth`. Links are not followed. */
function walk(path: string, depth: number, isWanted: (path: string) => boolean, disk: Disk): string[] {
  if (isWanted(path)) return [path];
  const names = depth > 0 && disk.isDirectory(path) && disk.realPath(path) === path ? disk.list(path) : [];
  return names.filter((name) => !UNSEARCHED.includes(name)).flatMap((name) =>
    walk(join(path, name), depth - 1, isWanted, disk)
  );
}

/** The files and folders that `secret_paths` names. */
function listedSecrets({ site, secret_paths = [] }: Rules, disk: Disk): string[] {
  return secret_paths.flatMap((glob) => matchesOf(glob, site, disk));
}

function matchesOf(glob: string, site: Site, disk: Disk): string[] {
  const depth = glob.includes("**") || !glob.includes("/") ? Infinity : glob.split("/").length;
  const start = glob.includes("/") ? baseOf(glob, site) : site.project[0];
  return walk(start, depth, (path) => touches({ path, kind: "file" }, [glob], site), disk);
}
