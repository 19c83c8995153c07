/** How `deny_commands`, `allow_commands` and grants match a part of a command. */
import type { CommandPart } from "../bash/command.ts";
import { ANY, isKnown } from "../bash/unknown.ts";
import type { Grant, Rules } from "./rules.ts";

function wordsOf(rule: string): string[] {
  const words = rule.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function begins(words: readonly string[], start: readonly string[]): boolean {
  return start.length > 0 && start.every((word, i) => words[i] === word);
}

/** A denial sees through paths, variables and options before the subcommand, and takes an unknown word for the worst. */
export function denialOf({ forms, verb, rest }: CommandPart, { mode, deny_commands = [] }: Rules): string | undefined {
  const plain = (words: readonly string[]): string[] => words.map((word) => word.replace(/^\.\/(?=.)/, ""));
  const matches = (rule: readonly string[]): boolean =>
    rule.length > 0 &&
    [[...verb, ...rest], ...forms].map(plain).some((words) =>
      words[0] === rule[0] && rule.every((word, i) => words[i] === word || words.slice(1, i + 1).includes(ANY))
    );
  return [...mode.deny_commands, ...deny_commands].find((rule) =>
    matches(plain(wordsOf(rule.replace(/^\s*(\w+=\S*\s+)+/, ""))))
  );
}

/**
 * Whether a rule names all that makes a part destructive: its subcommand, and each option that forces it. One that
 * names files to remove allows no others.
 */
function spellsOut(
  rule: readonly string[],
  words: readonly string[],
  { verb, forcedBy = [], risk }: CommandPart,
): boolean {
  const isOperand = (word: string): boolean => !word.startsWith("-");
  const namesFiles = (risk === "files" || risk === "unknown") && rule.slice(verb.length).some(isOperand);
  return [...verb.slice(1), ...forcedBy].every((word) => rule.includes(word)) &&
    !(namesFiles && words.slice(rule.length).some(isOperand));
}

export function isAllowed(part: CommandPart, { mode, grants = [] }: Rules): boolean {
  const rules = mode.allow_commands.map((rule): Grant => ({ kind: "words", words: wordsOf(rule) }));
  const covers = ({ kind, words: start }: Grant, words: readonly string[]): boolean => {
    if (!begins(words, start)) return false;
    if (kind === "command") return words.length === start.length;
    if (part.effect !== "destroy") return kind === "subcommand" || kind === "words";
    return kind === "words" && spellsOut(start, words, part);
  };
  return part.forms.some((words) => [...rules, ...grants].some((grant) => covers(grant, words)));
}

/** A subcommand that stays at home is allowed with any arguments. Anything else is allowed just as it stands. */
export function grantFor({ forms: [words], verb, effect, targets, redirect }: CommandPart): Grant | undefined {
  if (redirect) return targets?.[0] && { kind: "path", words: [targets.at(-1)!.path] };
  if (!words) return undefined;
  const takesTask = /^(run|run-script|task|exec)$/.test(verb.at(-1) ?? "");
  if (effect !== "destroy" && verb.length > 1 && !takesTask && begins(words, verb)) {
    return { kind: "subcommand", words: verb };
  }
  return words.every(isKnown) ? { kind: "command", words } : undefined;
}
