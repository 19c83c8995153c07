/** What is too much for a snapshot. */
import type { LeftOut } from "./snapshot.ts";

const MB = 1024 * 1024;
export const MAX_FILE_BYTES = 10 * MB;
export const MAX_UNTRACKED_FILES = 20_000;
export const MAX_UNTRACKED_BYTES = 500 * MB;
/** So many of the paths that are not copied have their size and time noted. */
export const MAX_STAMPS = 200;
const RESERVED_BYTES = 256 * MB;
const BLOCK_BYTES = 4096;

export type Weighed = readonly [path: string, weight: number];
export type Admission = { readonly kept: readonly Weighed[]; readonly leftOut: readonly LeftOut[] };

/** Takes in new untracked files, beside `held` that are in already. Their weights are not looked at. */
export function withinCount(paths: readonly string[], held: number): { kept: string[]; leftOut: readonly LeftOut[] } {
  const { kept, leftOut } = admit(paths.map((path) => [path, 1]), MAX_UNTRACKED_FILES - held, "count");
  return { kept: kept.map(([path]) => path), leftOut };
}

/** Takes in untracked files by size, beside `heldBytes` that are in already. */
export function withinSize(files: readonly Weighed[], heldBytes: number): Admission {
  return admit(files, MAX_UNTRACKED_BYTES - heldBytes, "size");
}

/** How much the store may still write. It leaves 256 MB free, or a twentieth of a small disk. */
export function roomOnDisk(freeBytes: number, diskBytes: number): number {
  return freeBytes - Math.min(RESERVED_BYTES, diskBytes / 20);
}

/** Takes in files as long as the disk has room even if none compresses. The weights kept are in whole blocks. */
export function withinSpace(files: readonly Weighed[], room: number): Admission {
  const onDisk = files.map(([path, size]): Weighed => [path, (Math.floor(size / BLOCK_BYTES) + 1) * BLOCK_BYTES]);
  return admit(onDisk, room, "space");
}

function admit(files: readonly Weighed[], room: number, why: LeftOut["why"]): Admission {
  const excess = files.reduce((sum, [, weight]) => sum + weight, 0) - Math.max(room, 0);
  const kept: Weighed[] = [];
  const paths = shed(files, 0, excess, kept);
  return { kept, leftOut: paths.map((path) => ({ path, why })) };
}

/**
 * Names the heaviest parts of one folder until `excess` is gone, and adds the rest to `kept`. `start` is where the
 * names in that folder begin. A folder goes whole, unless one folder inside it is enough.
 */
function shed(files: readonly Weighed[], start: number, excess: number, kept: Weighed[]): string[] {
  const leftOut: string[] = [];
  for (const part of excess > 0 ? partsOf(files, start) : [{ path: "", files, weight: 0 }]) {
    if (excess <= 0) { for (const file of part.files) kept.push(file); }
    else if (partsOf(part.files, part.path.length + 1, "folders").some(({ weight }) => weight >= excess)) {
      leftOut.push(...shed(part.files, part.path.length + 1, excess, kept));
    } else leftOut.push(part.path);
    excess -= part.weight;
  }
  return leftOut;
}

type Part = { readonly path: string; readonly files: Weighed[]; weight: number };

/** The files and folders directly in one folder, heaviest first. */
function partsOf(files: readonly Weighed[], start: number, only?: "folders"): Part[] {
  const parts = new Map<string, Part>();
  for (const file of files) {
    const end = file[0].indexOf("/", start);
    if (end < 0 && only) continue;
    const path = end < 0 ? file[0] : file[0].slice(0, end);
    const part = parts.get(path) ?? { path, files: [], weight: 0 };
    parts.set(path, part);
    part.files.push(file);
    part.weight += file[1];
  }
  return [...parts.values()].sort((a, b) => b.weight - a.weight);
}
