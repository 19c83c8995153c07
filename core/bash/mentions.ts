/** Which files a command may read, and which of those a request may carry away. Used only with `Place.mentions`. */
import type { CommandPart, Invocation, Target } from "./command.ts";
import type { Outcome } from "./interpreter.ts";
import { namesTaken } from "./name_filters.ts";
import { type Args, has, isOneOf } from "./options.ts";
import { READING, type Reading } from "./programs/reading.ts";
import { rootsOf } from "./readers/files.ts";
import type { Shell } from "./shell.ts";
import { isStream, locate, MAX_PATH } from "./targets.ts";
import { fillUnknown, isKnown, mayLeaveFolder } from "./unknown.ts";

const ROWS: ReadonlyMap<string, Reading> = new Map(
  Object.entries(READING).flatMap(([verbs, row]) => verbs.split(", ").map((verb) => [verb, row] as const)),
);
/** A path inside a word: `@a`, `file=@a;type=b`, `text=<a`, `file://a`. */
const ATTACHED = /^(?:[^=@]*=?@|[^=]*=<|fileb?:\/\/)([^;]+)/;
/** A path after a key or a revision: `if=a`, `HEAD:a`. */
const KEYED = /^[^=:]*[=:](?!\/\/)(.+)/;
const LEAVES_OUT = /^--(exclude|ignore)(-dirs?|-glob|-pattern)?$/;
const URL = /^(?!file)\w+:\/\//;

/** How a path is read. */
type Read = Omit<Target, "path">;
const TREE: Read = { kind: "tree" };
export const FILE: Read = { kind: "file" };

/** Notes names that an unknown word may hold later: those that a loop goes through, or a program lists. */
export function noteNames(shell: Shell, words: readonly string[], as: Read, cwd = shell.scope.cwd): void {
  if (!shell.place.mentions) return;
  for (const word of words) for (const target of resolve(shell, word, as, cwd)) shell.listed.push(target);
}

/** Adds a part for reading that is no program's own: a redirect from a file, or a call of a function. */
export function inputPart(shell: Shell, text: string, words: readonly string[]): void {
  const mentions = mention(shell, words, FILE, shell.scope.cwd);
  if (mentions.length > 0) shell.parts.push({ text, effect: "read", forms: [], verb: [], rest: [], mentions });
}

export function withMentions(shell: Shell, call: Invocation, outcome: Outcome): CommandPart {
  const { part, steps, cwd, finding } = outcome;
  const row = ROWS.get(part.verb.slice(0, 2).join(" ")) ?? ROWS.get(part.verb[0]!);
  const words = wordsRead(shell, row ?? {}, outcome, call.stdin !== "");
  const { args } = steps.at(-1)!;
  const recurses = holds(row?.trees, args);
  const isListing = holds(row?.lists, args) && !finding.commands?.length;
  const names = recurses || isListing ? namesTaken(part, args) : [];
  const tree = names.length > 0 ? { ...TREE, names } : TREE;
  if (isListing && call.isHeard) noteNames(shell, words, tree, cwd);
  // An archive or a file of patterns may be named from where the command started, and not from its `-C`.
  const from = [...new Set([...cwd, ...call.cwd])];
  const mentions = isListing ? [] : mention(shell, words, recurses ? tree : FILE, row?.trees ? cwd : from);

  const isRequest = part.reach === "network" || part.reach === "loopback" || part.risk === "service";
  // The operands of a mere query are names on the server, unless its row knows better.
  const sendsFiles = mentions.length > 0 && (row !== undefined || part.effect !== "read");
  // A file that it sends may be a copy of one that was read before.
  const isFed = sendsFiles || call.stdin !== "" || call.opaque || !call.words.every(isKnown);
  if (!isRequest || !isFed) return { ...part, mentions };
  shell.spend(shell.read.size);
  return { ...part, mentions, carries: [...shell.read] };
}

/** Whether something holds always, or through one of the options that it names. */
function holds(when: true | string | undefined, args: Args): boolean {
  return when === true || has(args, when?.split(" ") ?? []);
}

/** The words, and the stretches of words, that may be files to read. */
function wordsRead(shell: Shell, row: Reading, { part, steps, finding }: Outcome, hasInput: boolean): string[] {
  if (row.operands === "roots") return rootsOf(part.rest);
  const { args } = steps.at(-1)!;
  const words: string[] = [];
  const take = (word: string, isFile: boolean): void => {
    if (URL.test(word) || word.startsWith("of=")) return;
    const inner = ATTACHED.exec(word)?.[1] ?? (isFile ? KEYED.exec(word)?.[1] : undefined);
    if (inner !== undefined && (isFile || row.attaches)) words.push(inner);
    if (isFile && !/^(@|if=|fileb?:)/.test(word)) words.push(word);
  };
  for (const { program, args: { options } } of steps) {
    for (const option of options) {
      const isFile = row.files === undefined
        ? !isOneOf(option, [...program.outputs, ...program.chdir]) && !LEAVES_OUT.test(option.name)
        : row.files.split(" ").includes(option.name);
      if (option.value) take(option.value, isFile);
    }
  }
  // What a wrapper runs is a part of its own.
  if (row.lists !== true && (finding.commands?.length || finding.script !== undefined)) return words;
  const hasPattern = row.pattern !== undefined && !holds(row.pattern, args);
  const operands = args.operands.slice(hasPattern ? 1 : 0);
  const keepsLast = row.operands !== "sources" || has(args, ["-t", "--target-directory"]);
  for (const word of keepsLast ? operands : operands.slice(0, -1)) take(word, row.operands !== "none");
  const startsHere = row.orHere === "always" || (row.orHere === "without input" && !hasInput);
  const mayBeHere = operands.length === 0 ||
    (shell.listed.length === 0 && operands.some((word) => !isKnown(word.slice(0, 1))));
  return mayBeHere && startsHere && holds(row.trees, args) ? [...words, "."] : words;
}

function mention(shell: Shell, words: readonly string[], as: Read, cwd: readonly string[]): Target[] {
  const found = new Map<string, Target>();
  const guessed = words.every(isKnown) ? [] : shell.listed;
  shell.spend(guessed.length);
  // A search reads a file that it is given by name, whatever names it passes over in a folder.
  const given = as.kind === "tree" ? guessed.map(({ path }) => ({ path, ...TREE })) : guessed;
  for (const target of [...words.flatMap((word) => resolve(shell, word, as, cwd)), ...given]) {
    const { path, kind, names } = target;
    const before = found.get(path);
    if (before?.kind !== "tree") found.set(path, target);
    else if (kind === "tree" && names !== before.names) found.set(path, { path, kind });
    shell.read.add(path);
  }
  return [...found.values()];
}

/** What a word may name. Of a word that is partly unknown, that is the folder before the gap and the name after it. */
function resolve(shell: Shell, word: string, as: Read, cwd: readonly string[]): Target[] {
  const { place } = shell;
  if (word === "" || word === "-" || word.length > MAX_PATH || isStream(word)) return [];
  if (mayLeaveFolder(word)) {
    const stretches = fillUnknown(word, "\0").split("\0");
    const folder = stretches[0]!.replace(/[^/]*$/, "");
    const name = stretches.at(-1)!.replace(/^[^/]*\/?/, "");
    return folder ? resolve(shell, folder, TREE, cwd) : resolve(shell, name, as, cwd);
  }
  const glob = fillUnknown(word, "*");
  const paths = glob.startsWith("/") ? [glob] : cwd.map((from) => `${isKnown(from) ? from : place.cwd}/${glob}`);
  return paths.flatMap((path): Target[] => {
    const found = locate(path, place.disk);
    // A glob that cannot be followed could be anything under its folder.
    const under = found ? [] : locate(path.replace(/[^/]*[*?[].*/s, ""), place.disk) ?? [];
    return found?.map((path) => ({ path, ...as })) ?? under.map((path) => ({ path, ...TREE }));
  });
}
