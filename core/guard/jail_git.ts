/** The parts of a git directory that stay closed while everyday git works in it. */
import type { Classification, Disk } from "../bash/command.ts";
import { absolute, dirname, join } from "../util/path.ts";
import { sameJson } from "../util/text.ts";
import type { Environment } from "./jail.ts";

/** Through these, a script could have git run a program later, outside the jail. `commondir` says where the others are. */
const CONTROLS = ["config", "config.worktree", "hooks", "commondir"];

const HOOKS = [
  "applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit",
  "pre-rebase post-checkout post-merge pre-push pre-auto-gc post-rewrite post-index-change reference-transaction",
].flatMap((line) => line.split(" "));

/**
 * The hooks and config files that git's config puts elsewhere, from the output of `git config --list --show-origin -z`
 * in `root`. The folder of the hooks may hold other work, so only they are named.
 */
export function controlsNamedIn(listing: string, root: string, home: string): string[] {
  const entries = [...listing.matchAll(/file:([^\0]*)\0(core\.hookspath|include(?:if\.[^\n\0]*)?\.path)\n([^\0]+)/g)];
  return entries.flatMap(([, origin, key, value]) => {
    const path = value!.replace(/^~(?=\/)/, () => home);
    return key === "core.hookspath"
      ? HOOKS.map((hook) => join(absolute(root, path), hook))
      : [absolute(dirname(absolute(root, origin!)), path)];
  });
}

/** Git cannot delete the packs that it has merged, so each automatic gc would only add one more. */
export function withoutGc({ GIT_CONFIG_PARAMETERS: given }: Environment): Record<string, string> {
  return { GIT_CONFIG_PARAMETERS: `${given ? `${given} ` : ""}'gc.auto=0' 'maintenance.auto=false'` };
}

/** Git's commands that keep what they set up in its config: a branch's upstream and name, or a new remote. */
const SETS_UP = /^git (branch|checkout|switch|pull|(remote|worktree) add)( |$)/;

/** Whether a line runs nothing but what its text shows, and git's hooks. */
export function runsNoScript({ parts }: Classification): boolean {
  // `git worktree add` is opaque only as it also writes in git's directory.
  return parts.every(({ effect, opaque, risk, forms }) =>
    forms[0]?.slice(0, 3).join(" ") === "git worktree add" ||
    (effect !== "run" && !opaque && risk !== "project_install")
  );
}

/** Whether a line needs git's config open, and runs no code that could make use of that. */
export function setsUpBranches(command: Classification): boolean {
  return runsNoScript(command) &&
    command.parts.some(({ effect, verb, rest }) => effect !== "read" && SETS_UP.test([...verb, ...rest].join(" ")));
}

/** Whether two lists of a config's entries differ in no more than such a line sets up. A hook may have run in it too. */
export function isOnlySetUp(before: readonly string[], after: readonly string[]): boolean {
  const remoteOf = (entry: string): string | undefined => /^remote\.(.+)\.\w+(\n|$)/.exec(entry)?.[1];
  const isNew = (entry: string): boolean =>
    /^remote\..+\.(url|fetch|tagopt)\n/.test(entry) && !before.some((each) => remoteOf(each) === remoteOf(entry));
  const rest = (entries: readonly string[]): string[] =>
    entries.filter((entry) => !entry.startsWith("branch.") && !isNew(entry));
  return sameJson(rest(before), rest(after));
}

/** The git directories in and under `folder`. A submodule's name may have slashes. */
function repositoriesIn(folder: string, disk: Disk): string[] {
  if (disk.realPath(folder) !== folder) return [];
  const names = disk.list(folder);
  return names.includes("HEAD")
    ? [folder, ...repositoriesIn(join(folder, "modules"), disk)]
    : names.flatMap((name) => repositoriesIn(join(folder, name), disk));
}

export function gitParts(
  root: string,
  gitDirs: readonly string[],
  disk: Disk,
): { closed: string[]; objectFolders: string[]; gitDirs: string[] } {
  const all = gitDirs.flatMap((folder) => [folder, ...repositoriesIn(join(folder, "modules"), disk)]);
  const objectFolders = all.map((folder) => join(folder, "objects")).filter(disk.isDirectory).map(disk.realPath);
  const packs = objectFolders.map((folder) => join(folder, "pack")).flatMap((folder) =>
    disk.list(folder).filter((name) => /^[^.].*\.(pack|idx)$/.test(name)).map((name) => join(folder, name))
  );
  const dotGit = join(root, ".git");
  return {
    closed: [
      // In a worktree it is a file, which names the git directory.
      ...gitDirs.length > 0 && !gitDirs.includes(dotGit) ? [dotGit] : [],
      ...all.flatMap((folder) => CONTROLS.map((name) => join(folder, name))),
      ...objectFolders.map((folder) => join(folder, "info/alternates")),
      ...packs,
    ],
    objectFolders,
    gitDirs: all,
  };
}
