/** What the classifier is given and what it answers. */

/**
 * What a command does, from least to worst: `read` changes nothing, `scratch` writes only in the temp directory, `run`
 * cannot be told from the text, `write` is an evident and recoverable change, `destroy` risks data or reaches outside.
 */
export type CommandEffect = "read" | "scratch" | "run" | "write" | "destroy";

/** Something that a command or a file tool would change. */
export interface Target {
  /** Absolute, and real if a disk was given. */
  readonly path: string;
  /** A `folder` is only created. A `tree` is changed with all that is under it. */
  readonly kind: "file" | "folder" | "tree";
}

/** What a part needs that a jail cuts off: other machines, a server on this one, or its sockets and processes. */
export type Reach = "network" | "loopback" | "host";

/** One simple command, or one redirect. */
export interface CommandPart {
  /** As it was written. */
  readonly text: string;
  /** What this part alone does. */
  readonly effect: CommandEffect;
  /** Its words after expansion, then those of each runner that it is behind (`npx`, `sudo`). None for a redirect. */
  readonly forms: readonly (readonly string[])[];
  /** The program's bare name and its subcommands: `git`, `push` for `/usr/bin/git -C web push -f`. */
  readonly verb: readonly string[];
  /** The words after the verb. */
  readonly rest: readonly string[];
  /** All that it changes, where the text shows that. */
  readonly targets?: readonly Target[];
  /** It also runs code that could change more than its targets. */
  readonly opaque?: boolean;
  /** It is a redirect into a file. */
  readonly redirect?: boolean;
  /** What it needs beyond files. */
  readonly reach?: Reach;
}

/** A command line, understood. */
export interface Classification {
  /** The effect of its worst part, or `unparsed`. */
  readonly effect: CommandEffect | "unparsed";
  /** Every simple command and every redirect into a file. */
  readonly parts: readonly CommandPart[];
  /** Why it is `unparsed`. */
  readonly reason?: string;
}

/** Questions about the file system. Without answers, paths are taken as they are written. */
export interface Disk {
  /** The path with symlinks and `..` resolved, whether or not it exists. */
  realPath(path: string): string;
  /** Whether the path is an existing directory. */
  isDirectory(path: string): boolean;
  /** The names in a directory; none if it cannot be read. */
  list(path: string): readonly string[];
}

/** Where a command would run. All paths are absolute. */
export interface Place {
  /** The working directory. */
  readonly cwd: string;
  /** The user's home, for `~` and `$HOME`. */
  readonly home: string;
  /** The temp directory, or several of which the first is `$TMPDIR`. */
  readonly tempDir: string | readonly string[];
  /** The project's folders, which are never scratch. Default: `cwd`. */
  readonly project?: readonly string[];
  /** Lets the classifier follow symlinks and globs. */
  readonly disk?: Disk;
}

const RANK: Readonly<Record<CommandEffect, number>> = { read: 0, scratch: 1, run: 2, write: 3, destroy: 4 };

export function worse(a: CommandEffect, b: CommandEffect): CommandEffect {
  return RANK[a] >= RANK[b] ? a : b;
}
