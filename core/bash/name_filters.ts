/** Which files a search or a listing passes over, as far as its words show. In doubt it passes over none. */
import type { CommandPart } from "./command.ts";
import { type Args, has, valuesOf } from "./options.ts";
import { isKnown } from "./unknown.ts";

type Filter = (args: Args, words: readonly string[], verb: readonly string[]) => string[];

const [NONE, NO_DOTFILES] = ["!*", "!.*"];

/** A glob that is about more than a name could take in any file, and leave out none. */
function rule(glob: string | undefined, isTaken: boolean): string[] {
  const name = glob?.replace(/^\*\*\//, "");
  if (name && isKnown(name) && !/[/()]|^!/.test(name)) return [isTaken ? name : `!${name}`];
  return isTaken ? ["*"] : [];
}

const grep: Filter = (args) => {
  const given = args.options.filter(({ name }) => name === "--exclude" || /^--inc/.test(name));
  const rules = given.flatMap(({ name, value }) => rule(value, name !== "--exclude"));
  return given[0]?.name === "--include" ? [NONE, ...rules] : rules;
};

const ripgrep: Filter = (args) => {
  const globs = valuesOf(args, ["-g", "--glob", "--iglob"]);
  const rules = globs.flatMap((glob) => rule(glob.replace(/^!/, ""), !glob.startsWith("!")));
  if (globs.some((glob) => !glob.startsWith("!"))) return [NONE, ...rules];
  // Its type `sh` takes in `.env`.
  const seesDotfiles = has(args, ["-.", "--hidden", "-u", "--unrestricted"]) ||
    valuesOf(args, ["-t", "--type"]).some((type) => type === "sh" || type === "all");
  return seesDotfiles ? rules : [NO_DOTFILES, ...rules];
};

/** Of each alternative, only the tests before its first action say which files it takes. */
const find: Filter = (_args, words) => {
  const isNot = (word = ""): boolean => word === "!" || word === "-not";
  if (words.some((word, i) => word === "," || (word === "(" && isNot(words[i - 1])))) return [];
  const alternatives = words.join("\0").split(/\0-or?\0/).map((text) => {
    const tests = text.split(/(?:^|\0)-(?:exec|ok|f?print|f?ls)/)[0]!.split("\0");
    return tests.flatMap((word, i) => /^-i?name$/.test(word) ? rule(tests[i + 1], !isNot(tests[i - 1])) : []);
  });
  const taken = alternatives.flatMap((rules) => rules.find((each) => !each.startsWith("!")) ?? []);
  const left = alternatives.length === 1 ? alternatives[0]!.filter((each) => each.startsWith("!")) : [];
  return [...taken.length === alternatives.length ? [NONE, ...taken] : [], ...left];
};

/** Git lists ignored files only when it is asked to. */
const git: Filter = (args, _words, [, subcommand]) =>
  subcommand !== "ls-files" ||
    (has(args, ["-o", "--others"]) && has(args, ["-i", "--ignored"]) === has(args, ["--exclude-standard"]))
    ? []
    : [NONE];

const dotfilesWith = (options: string): Filter => (args) => has(args, options.split(" ")) ? [] : [NO_DOTFILES];

const FILTERS: ReadonlyMap<string, Filter> = new Map([
  ...["grep", "egrep", "fgrep"].map((name) => [name, grep] as const),
  ["rg", ripgrep],
  ["find", find],
  ["git", git],
  ["diff", (args) => valuesOf(args, ["-x", "--exclude"]).flatMap((glob) => rule(glob, false))],
  ["ls", dotfilesWith("-a -A -f --all --almost-all")],
  ...["fd", "fdfind"].map((name) => [name, dotfilesWith("-H --hidden -u --unrestricted")] as const),
]);

/** The `names` of the folders that a part goes through. */
export function namesTaken({ verb, rest }: CommandPart, args: Args): string[] {
  return args.wild ? [] : FILTERS.get(verb[0]!)?.(args, rest, verb) ?? [];
}
