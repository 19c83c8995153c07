/** What the classifier is given and what it answers. */

/**
 * What a command does, from least to worst: `read` changes nothing, `scratch` writes only in the temp directory, `run`
 * cannot be told from the text, `write` is an evident and recoverable change, `destroy` risks data or reaches outside.
 */
export type CommandEffect = "read" | "scratch" | "run" | "write" | "destroy";

/** Something that a command or a file tool would change, or read. */
export interface Target {
  /** Absolute, and real if a disk was given. */
  readonly path: string;
  /** A `folder` is only created. A `tree` is changed with all that is under it. */
  readonly kind: "file" | "folder" | "tree";
  /**
   * For a `tree` that is read: globs for the names of its files. The last that matches a name decides, and one that
   * begins with `!` leaves the file out. A file that matches none is read.
   */
  readonly names?: readonly string[];
  /** It has been found to be a file of the user's that git ignores. */
  readonly ignored?: true;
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
  /**
   * What is at stake, on every `destroy` part. In doubt it is never `files`, `worktree` or `project_install`.
   *
   * - `files`: it removes or overwrites just its `targets`, which are all known.
   * - `worktree`: it discards uncommitted changes to files that git does not ignore, and nothing else. Its `targets`
   *   are the folder that it runs in, and it may touch all of that folder's repository.
   * - `ignored`: the same, but ignored files too.
   * - `history`: it loses commits or stashes.
   * - `project_install`: it installs or removes packages in the project, or in a virtual environment inside it.
   * - `global_install`: it does so anywhere else.
   * - `push`: it pushes or publishes.
   * - `service`: it changes a database, cluster, cloud, forge, container engine or another machine.
   * - `privilege`: it is `sudo` or the like, or runs behind one.
   * - `system`: it changes this machine's processes, services, devices or settings.
   * - `download`: it runs fetched code.
   * - `unknown`: its targets cannot be told, or it is none of these.
   */
  readonly risk?:
    | "files"
    | "worktree"
    | "ignored"
    | "history"
    | "project_install"
    | "global_install"
    | "push"
    | "service"
    | "privilege"
    | "system"
    | "download"
    | "unknown";
  /** It is a `destroy` part whose arguments make it more destructive than its bare `verb`: `git push --force`. */
  readonly forced?: true;
  /** Those arguments, as they stand in `forms`: `-fu` for `git push -fu`. An unknown word that could be one counts. */
  readonly forcedBy?: readonly string[];
  /**
   * With `Place.mentions`: the files that its words may name for reading, whether or not they exist. A `tree` is read
   * with all under it. Names that are only listed, and a search's pattern, are left out.
   */
  readonly mentions?: readonly Target[];
  /** With `Place.mentions`, on a network request: the files or folders whose content may be in it, if there can be any. */
  readonly carries?: readonly string[];
}

/** What a `destroy` part puts at stake. */
export type Risk = NonNullable<CommandPart["risk"]>;

/** A command line, understood. */
export interface Classification {
  /** The effect of its worst part, or `unparsed`. */
  readonly effect: CommandEffect | "unparsed";
  /** Every simple command and every redirect into a file. With `Place.mentions`, every redirect from one too. */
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
  /** Asks for the `mentions` and `carries` of each part. */
  readonly mentions?: boolean;
}

/** One program as a line calls it. */
export interface Invocation {
  readonly text: string;
  readonly words: readonly string[];
  readonly stdin: string;
  readonly cwd: readonly string[];
  /** The variables that the line has set for it. */
  readonly variables: ReadonlyMap<string, string>;
  /** It is started in a way that may run other code too: by a runner, or with a telling variable. */
  readonly opaque: boolean;
  /** Another command reads its output. */
  readonly isHeard: boolean;
  /** The words of the runners that it is behind. */
  readonly behind: readonly (readonly string[])[];
}

const RANK: Readonly<Record<CommandEffect, number>> = { read: 0, scratch: 1, run: 2, write: 3, destroy: 4 };

export function isEffect(name: string): name is CommandEffect {
  return name in RANK;
}

/** Whether a risk promises that the harm stays in known bounds, so that it may be claimed only when that is certain. */
export function isBounded(risk: Risk | undefined): boolean {
  return risk === "files" || risk === "worktree" || risk === "project_install";
}

export function onlyReads({ effect }: Classification): boolean {
  return effect === "read" || effect === "scratch";
}

export function worse(a: CommandEffect, b: CommandEffect): CommandEffect {
  return RANK[a] >= RANK[b] ? a : b;
}
