/** The plain data of snapshots. Paths are from the covered folder. */

/** A file that differs between two snapshots. */
export type FileChange = { readonly path: string; readonly status: "added" | "changed" | "deleted" };

/** A change, with the lines that it added and removed. */
export type ChangedLines = FileChange & { readonly added: number; readonly removed: number };

/** A file or folder that a snapshot does not hold, and why. */
export type LeftOut = { readonly path: string; readonly why: "size" | "count" | "space" | "unreadable" };

/** A file or link in a git tree. `kind` is git's mode, such as `100644`. */
export type Entry = { readonly kind: string; readonly object: string };

/** Permission bits by path, where they are not the usual ones. */
export type Modes = readonly (readonly [path: string, mode: number])[];

/** Where a snapshot cannot tell "was not there" from "was not copied". */
export type Coverage = {
  /** What was there but was not copied. A folder ends in a slash. */
  readonly gaps: readonly string[];
  /** Paths known not to have been files, even if they lie in a gap. */
  readonly absent: readonly string[];
};

export type Snapshot = Coverage & {
  /** The git tree with the raw bytes. */
  readonly tree: string;
  /** `null` if only the executable bit is known. */
  readonly modes: Modes | null;
  readonly folderModes: Modes;
};

/** Stands for a file's bytes, type and mode. It is empty if there is no file, and `null` if the file was not copied. */
export type Version = string | null;

/** A path with its versions in two snapshots. */
export type Edit = { readonly path: string; readonly before: Version; readonly after: Version };

/** What shows a change to a file that is not copied. Of a folder, it says only that it is there. */
export type Stamp = { readonly path: string; readonly size?: number; readonly modified?: number };

/** A path as it is on disk: when it was made, when anything about it last changed, and how many names it has. */
export type OnDisk = Stamp & { readonly born: number; readonly touched: number; readonly links: number };
