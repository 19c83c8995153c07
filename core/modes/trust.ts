/** Which version of each source of config holds until the user has been asked: the one on disk, or an earlier one. */
import { sameJson } from "../util/text.ts";
import type { Source } from "./mode.ts";
import type { Sources } from "./sources.ts";

/** What is known of the sources apart from their files. */
export interface Memory {
  /** Those of this session that outrank the records, which may not have been written or may have been removed. */
  readonly standing?: readonly Source[];
  readonly inForce?: readonly Source[];
  /** The record of what holds in place of a folder's files. */
  held(folder: string): Source | undefined;
  /** The record of a folder's files as the user accepted them. */
  accepted(folder: string): Source | undefined;
}

function among(sources: readonly Source[] | undefined, { folder }: Source): Source | undefined {
  return sources?.find((each) => each.folder === folder);
}

export function weighSources(onDisk: readonly Source[], memory: Memory): Required<Omit<Sources, "cwd">> {
  const isAccepted = ({ folder, files }: Source): boolean =>
    files.length > 0 && sameJson(memory.accepted(folder)?.files, files);
  const found = onDisk.map((source) => isAccepted(source) ? { ...source, accepted: true } : source);
  const trusted = found.map((source) => among(memory.standing, source) ?? memory.held(source.folder) ?? source);
  return { found, trusted, lastGood: trusted.map((source) => among(memory.inForce, source) ?? source) };
}

/** Whether there is no config to read, so that no parser need be loaded. */
export function isBare({ found, trusted }: Omit<Sources, "cwd">): boolean {
  return [...found, ...trusted].every(({ files, lost }) => files.length === 0 && !lost);
}

/** Those of the sources in force that a restart must not replace with what is on disk. */
export function holdsAmong(inForce: readonly Source[], onDisk: readonly Source[]): Source[] {
  return inForce.filter((source) => source.lost || !sameJson(among(onDisk, source)?.files, source.files));
}
