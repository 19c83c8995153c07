/** The contract of a reader: code for a program whose arguments are a language of their own. */
import type { CommandEffect, Place, Reach, Risk, Target } from "../command.ts";
import type { Args } from "../options.ts";

/** What a reader is shown of one call. */
export interface Call {
  /** The words after the program and its subcommands. */
  readonly words: readonly string[];
  readonly args: Args;
  /** What it reads on standard input, as a word. */
  readonly stdin: string;
  readonly place: Place;
}

/** What a reader found. All of it is optional, and nothing means `read`. */
export interface Finding {
  /** The effect, apart from what `writes` adds. */
  readonly effect?: CommandEffect;
  /** Files that it changes, as the words that name them. */
  readonly writes?: readonly Target[];
  /** Folders in which it changes files that it does not name. */
  readonly within?: readonly string[];
  /** What is at stake, where that is not what its row says. */
  readonly risk?: Risk;
  /** The effect of those changes outside the temp directory. Default: `write`. */
  readonly writing?: CommandEffect;
  /** Commands that it runs, as words. */
  readonly commands?: readonly (readonly string[])[];
  /** Those commands run in directories that cannot be known. */
  readonly elsewhere?: boolean;
  /** Variables that it sets for those commands. */
  readonly settings?: readonly string[];
  /** Shell text that it runs, and that text's `$0`, `$1`, … */
  readonly script?: string;
  readonly scriptArgs?: readonly string[];
  readonly reach?: Reach;
  readonly output?: string;
}

export type Reader = (call: Call) => Finding;

export function files(paths: readonly string[]): Target[] {
  return paths.map((path) => ({ path, kind: "file" }));
}

export function trees(paths: readonly string[]): Target[] {
  return paths.map((path) => ({ path, kind: "tree" }));
}
