/** What the gate is shown, what it judges by, and what it answers. */
import type { Classification, Place, Target } from "../bash/command.ts";
import type { Permissions } from "../modes/mode.ts";

/** Where the agent works. All paths are absolute and real. */
export type Site = {
  readonly cwd: string;
  readonly home: string;
  readonly tempDirs: readonly string[];
  /** The project's root, and its git directory if that is elsewhere. */
  readonly project: readonly [root: string, ...others: string[]];
  readonly inGit: boolean;
  /** The files and folders through which the agent could change its own limits. */
  readonly protectedPaths: readonly string[];
  /** Inside these, a folder that holds a protected path is not removed or replaced either. */
  readonly protectedFolders?: readonly string[];
  /** Where the host keeps credentials, or copies of files that may hold some. */
  readonly secrets?: readonly string[];
  /** Where the host itself keeps writing, which is no part of the work even if it lies in the project. */
  readonly logs?: readonly string[];
};

/** A tool call, with what has been found out about it. */
export type ToolCall = {
  readonly tool: string;
  /** What a dialog shows of it: the command, or the arguments. */
  readonly text?: string;
  /** For `bash`. */
  readonly command?: Classification;
  /** For the file tools. */
  readonly paths?: readonly Target[];
  /** For the tools that show what is in files. */
  readonly reads?: readonly Target[];
  /** For `bash`: the secrets that its searches would come across, each with the part that would show it, if one would. */
  readonly searched?: readonly { readonly path: string; readonly shownBy?: string }[];
  /** For `bash` with git: the secrets in the project that git does not ignore. */
  readonly tracked?: readonly string[];
  /** The variable whose placeholder, from an earlier result, stands in the call's input. */
  readonly placeholder?: string;
  /** For a call whose verdict had `stakes`, once the snapshot for it has been taken. */
  readonly secured?: Secured;
  /** The tool only reads, or only reaches other tools whose calls come through the gate. */
  readonly readOnly?: boolean;
  /** For `subagent`: its children load this package, and so inherit the rules. */
  readonly childrenGated?: boolean;
};

/**
 * What a destructive command would remove or overwrite. `by` is the risk of one of git's own commands. Those spare
 * repositories, and `worktree` spares ignored files too.
 */
export type Stake = { readonly path: string; readonly by?: "worktree" | "ignored" };

/** What a snapshot lacks, by absolute paths, or why there is none. */
export type Secured =
  | {
    /** The folder that it covers. */
    readonly top: string;
    readonly ignored: readonly string[];
    /** Files that are too large or unreadable. */
    readonly leftOut: readonly string[];
    /** The `.git` of each repository inside the project. */
    readonly repositories: readonly string[];
    /** Something at stake is ignored, and some `.gitignore` differs from what is committed. */
    readonly hasNewRules?: boolean;
  }
  | { readonly error: string };

/** Something that the user has allowed, in one mode or in all. */
export type Grant = {
  /**
   * `words`: commands that begin so, or the tool of that name. `subcommand`: those of them that destroy nothing, so
   * that `git reset` does not bring `--hard` along. `command`: just this command. `path`: writing it. `secret`:
   * reading it.
   */
  readonly kind: "words" | "subcommand" | "command" | "path" | "secret" | "tool";
  readonly words: readonly string[];
  readonly mode?: string;
};

/** All that decides a verdict, apart from the machine. A child process inherits these. */
export type Rules = {
  readonly mode: Permissions;
  readonly site: Site;
  readonly grants?: readonly Grant[];
  readonly deny_commands?: readonly string[];
  readonly protected_paths?: readonly string[];
  readonly secret_paths?: readonly string[];
};

/** The jail that this machine has been seen to have. */
export type Jail =
  | { readonly kind: "overlay" | "read-only"; readonly program: "bubblewrap" | "sandbox-exec" }
  | { readonly kind: "none"; readonly why: string };

/** What is to be done with a call. */
export type Verdict =
  /** With `stakes`, a call may run only once a snapshot is known to hold them. */
  | { readonly type: "allow"; readonly stakes?: readonly Stake[] }
  | {
    readonly type: "jail";
    readonly network: boolean;
    /** The confinement, if it is not the one that discards all changes. */
    readonly kind?: "read" | "contained";
    readonly stakes?: readonly Stake[];
  }
  | { readonly type: "watch" }
  | {
    readonly type: "block";
    /** The mode, the part at fault and what to do instead. */
    readonly reason: string;
    /** Only the part at fault. */
    readonly fault: string;
    /** `ask`: the user may overrule it. `final`: nobody is asked. `split`: the agent can mend it alone. */
    readonly appeal: "ask" | "final" | "split";
    /** The agent tried to change something. */
    readonly change?: boolean;
    /** The narrowest rule that would let it through. */
    readonly grant?: Grant;
  };

/** The site of a place, for a caller with nothing more to tell: no git, and nothing protected but `.git`. */
export function siteOf({ cwd, home, tempDir, project = [] }: Place): Site {
  const [root = cwd, ...others] = project;
  return { cwd, home, tempDirs: [tempDir].flat(), project: [root, ...others], inGit: false, protectedPaths: [] };
}
