/** Which files are protected: those through which the agent could change its own limits. */
import type { Disk } from "../bash/command.ts";
import { basename, dirname, isWithin, join } from "../util/path.ts";

/** What a host says of its own files. All paths are absolute. */
export type HostFiles = {
  /** The files and folders from which it loads code or permissions, and those in which it keeps sessions. */
  readonly loaded: readonly string[];
  /** The folders that hold those. Removing or replacing one would take them along. */
  readonly folders: readonly string[];
  /** The files in which it keeps credentials. */
  readonly secrets?: readonly string[];
  /** Where it keeps writing, which is no part of the work even if it lies in the project. */
  readonly logs: readonly string[];
};

/** Config is often linked into a dotfiles repository, so each path is protected both as it is named and where it leads. */
export function protectedPathsOf(
  host: HostFiles,
  own: { readonly configFolders: readonly string[]; readonly gitDirs: readonly string[]; readonly dataFolder: string },
  disk: Disk,
): string[] {
  const configFiles = own.configFolders.flatMap((folder) => disk.list(folder).map((name) => join(folder, name)));
  const named = [...host.loaded, ...own.configFolders, own.dataFolder];
  const asNamed = named.map((path) => join(disk.realPath(dirname(path)), basename(path)));
  const all = [...new Set([...asNamed, ...[...named, ...configFiles].map(disk.realPath), ...own.gitDirs])];
  return all.filter((path) => !all.some((other) => other !== path && isWithin(path, other)));
}
