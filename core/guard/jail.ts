/** The ways to confine a command, and what a jail is made of. */

/** How one command is confined. */
export type Confinement =
  & {
    /** Absolute files or folders that look empty inside. They need not exist. */
    readonly hidden?: readonly string[];
  }
  & (
    /** Nothing lasts but the temp directory, and the machine's processes and sockets are out of reach. */
    | { readonly kind: "discard"; readonly network: boolean }
    /** No file changes outside the temp directory, but the network, sockets and the process list work. */
    | { readonly kind: "read" }
    /** Writes last in `lastingFolders`, short of the protected paths and of git's hooks, config and objects. */
    | {
      readonly kind: "contained";
      readonly writable?: readonly string[];
      /** Git's config is open, for git to set up a branch or a remote. */
      readonly opensConfig?: boolean;
      /** The hooks and config files among the project's own files are open, as the line runs no script. */
      readonly opensHooks?: boolean;
    }
    /** The project is a throw-away overlay, shared by the jail's commands, one after another. All else is the user's. */
    | { readonly kind: "trial" }
  );

export type Environment = Readonly<Record<string, string | undefined>>;

/** A folder whose changes go elsewhere. */
export interface Overlay {
  readonly type: "overlay";
  readonly path: string;
  /** What it shows at first. */
  readonly lower: string;
  /** Where its changes go. Without it, they end with the command. */
  readonly upper?: string;
}

/** What a jail has at one path, and under it. */
export type Mount =
  | Overlay
  | {
    /**
     * `pin`: writable, and cannot be moved. `blank`: an empty folder of the jail's own. `mute`: a socket that is covered.
     */
    readonly type: "read" | "write" | "pin" | "device" | "blank" | "hidden folder" | "mute";
    readonly path: string;
  }
  /** These have `source` at `path`: as a link, or as a read-only view of it. */
  | { readonly type: "link" | "view" | "hidden file"; readonly path: string; readonly source: string };

/** One jail, in terms that fit both systems. */
export interface Layout {
  readonly confinement: Confinement;
  /** Each comes after those above it. */
  readonly mounts: readonly Mount[];
  /** Protected paths that no mount can hold, as they are links or do not exist. */
  readonly unheld: readonly string[];
  /** Folders in which git adds objects, so that no mount can hold those that are there. */
  readonly objectFolders: readonly string[];
  /** The git directories that can be written. */
  readonly gitDirs: readonly string[];
  /** Git's config files that are open, and must be looked at afterwards. */
  readonly configs: readonly string[];
  /** The variables that differ inside. */
  readonly env: Readonly<Record<string, string>>;
}
