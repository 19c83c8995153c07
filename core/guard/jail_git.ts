/** The parts of a git directory that stay closed while everyday git works in it. */
import type { Disk } from "../bash/command.ts";
import { join } from "../util/path.ts";
import type { Environment } from "./jail.ts";

/** Through these, a script could have git run a program later, outside the jail. `commondir` says where the others are. */
const CONTROLS = ["config", "config.worktree", "hooks", "commondir"];

/** Git cannot delete the packs that it has merged, so each automatic gc would only add one more. */
export function withoutGc({ GIT_CONFIG_PARAMETERS: given }: Environment): Record<string, string> {
  return { GIT_CONFIG_PARAMETERS: `${given ? `${given} ` : ""}'gc.auto=0' 'maintenance.auto=false'` };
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
