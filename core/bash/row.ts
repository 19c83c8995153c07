/**
 * The format of the program tables. A key, or a list of options, is names separated by spaces.
 * `docs/architecture.md` walks through adding a row.
 */
import type { CommandEffect, Reach, Risk } from "./command.ts";

/** What is known of a program or a subcommand. A bare effect means `{ is: effect }`, and a bare risk is a `destroy`. */
export type Row = CommandEffect | Risk | Spec;

export type Table = Readonly<Record<string, Row>>;

export interface Spec {
  /** Its effect. Default: `write` with `writes`, otherwise `read`. With `sub`, its effect when given no subcommand. */
  readonly is?: CommandEffect;
  /** Which operands it changes. If all are in the temp directory, the effect is `scratch`. */
  readonly writes?: Writes;
  /** A file that it changes without naming it. It may start with `~`. */
  readonly changes?: string;
  /** What is at stake if it is a `destroy`. The rows inside inherit it, unless it is a bounded one. Default: `unknown`. */
  readonly risk?: Risk;
  /** It installs into whichever Python environment it belongs to. */
  readonly venv?: boolean;
  /** It runs code of the project's or the caller's, whatever else it does. */
  readonly opaque?: boolean;
  /** What it needs beyond files. Subcommands inherit it. */
  readonly reach?: Reach | "none";
  /** What its output looks like, for `$(…)` and `xargs`. `fields`: what a jq filter picks. Default: anything. */
  readonly prints?: "paths" | "numbers" | "its input" | "its words" | "fields" | "a download";

  /** Options that take a value. */
  readonly takes?: string;
  /** Short options whose value is optional and attached, as in `-i.bak`. */
  readonly attached?: string;
  /** Options that make it run other code. */
  readonly runs?: string;
  /** The values with which they do not. */
  readonly unless?: RegExp;
  /** The only options with which it is sure to do no more, for a program that has too many that do. */
  readonly only?: string;
  /** Options that make a `destroy` worse. Those in `widens`, and those that choose one in `when`, need no naming. */
  readonly forces?: string;
  /** Operands that do. */
  readonly forcing?: RegExp;
  /** Options that take its changes out of the folder that it runs in. */
  readonly widens?: string;
  /** Options whose value is a file that it writes. */
  readonly outputs?: string;
  /** Options whose value is the directory that it works in. */
  readonly chdir?: string;
  /** `words`: `-name` is one option, not four. `bundle`: the first word is options, even without a dash. */
  readonly style?: "words" | "bundle";

  /** Other rows, chosen by an option. The first that is present wins. */
  readonly when?: Table;
  /** Another row, chosen when some operand matches. */
  readonly matching?: readonly [RegExp, Row];
  /** Another row, chosen when it is given more than `upTo` operands (default 0). */
  readonly beyond?: Row;
  readonly upTo?: number;

  /** Subcommands. A name may start or end with `*`. They inherit the options above, unless `local` is set. */
  readonly sub?: Table;
  readonly local?: boolean;
  /** The row for a subcommand that is not listed (default `run`), or `group` to look at the next word. */
  readonly otherwise?: Row | "group";

  /** Its options end at the first operand. Unless a reader says otherwise, it runs what follows this many operands. */
  readonly wraps?: number;
  /** The reader for arguments that are a language of their own. */
  readonly reader?: ReaderName;
}

export type Writes =
  | "files" // every operand
  | "trees" // every operand, with all under it
  | "folders" // creates every operand
  | "rest" // every operand but the first
  | "first"
  | "last"
  | "copy" // the last operand, or the others' names inside it
  | "move" // as `copy`, and the others too
  | "cwd" // something in the working directory
  | "repository"; // the repository that it is in

export type ReaderName =
  | "awk"
  | "curl"
  | "dd"
  | "env"
  | "fd"
  | "find"
  | "forge api"
  | "git checkout"
  | "git clean"
  | "git config"
  | "httpie"
  | "interpreter"
  | "mktemp"
  | "packer"
  | "parallel"
  | "pdftotext"
  | "python"
  | "remove"
  | "rsync"
  | "rtk"
  | "script"
  | "sed"
  | "shell"
  | "sql"
  | "sqlite"
  | "sysctl"
  | "tar"
  | "task"
  | "tmux"
  | "wget"
  | "xargs"
  | "zip";
