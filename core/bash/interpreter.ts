/** The one interpreter of the program tables: from a simple command's words to what it does. */
import { absolute, basename } from "../util/path.ts";
import { changeOf, written } from "./changes.ts";
import { type CommandPart, type Invocation, isBounded, type Place, type Risk, type Target, worse } from "./command.ts";
import { type Step, withDanger } from "./danger.ts";
import { type Args, has, hasExactly, readArgs, valuesOf } from "./options.ts";
import { lookup, type Program } from "./program.ts";
import { TABLES } from "./programs/mod.ts";
import { READERS } from "./readers/mod.ts";
import { files, type Finding } from "./readers/reader.ts";
import { isLiteral, MAX_PATH } from "./targets.ts";
import { ANY, FETCHED, isKnown, NAME, NUMBER, PATH, several } from "./unknown.ts";
import { tellingWord } from "./verbs.ts";

export interface Outcome {
  readonly part: CommandPart;
  readonly output: string;
  /** The directories that it works in, after options such as `-C`. */
  readonly cwd: readonly string[];
  /** What it runs in turn. */
  readonly finding: Finding;
  /** Its arguments, as the row of the program and that of each subcommand sorted them. */
  readonly steps: readonly Step[];
}

const programs = lookup(TABLES);
const UNLISTED = lookup([{ unlisted: "run" }])("unlisted")!;
const SYSTEM_BIN = /^\/(usr\/(local\/)?|opt\/homebrew\/)?(s?bin|libexec)\/[^/]+$/;
/** A project's own copy of a tool does at least what the tool does. Any other local script is only its name. */
const LOCAL_TOOL = /(^|\/)\.?bin\/[^/]+$|\/(gradlew|mvnw|artisan|manage\.py)$/;
const VERSION_SUFFIX = /\d[\d.]{0,9}$|(?<=.)@[^/@]*$/;
const MAX_GROUPS = 12;
const NOTHING: Finding = {};
const NO_STEPS: readonly Step[] = [];
const NO_TARGETS: readonly Target[] = [];

export function isProgram(name: string): boolean {
  return programs(name) !== undefined;
}

/** Follows `folder` from each directory that the shell may be in. */
export function enter(cwd: readonly string[], folder: string): readonly string[] {
  if (!isKnown(folder)) return [PATH];
  if (folder.startsWith("/")) return [absolute("/", folder)];
  return cwd.map((from) => from === PATH || from.length > MAX_PATH ? PATH : absolute(from, folder));
}

function find(path: string, name: string): Program | undefined {
  if (name !== path && !SYSTEM_BIN.test(path) && !LOCAL_TOOL.test(path)) return undefined;
  return programs(name) ?? programs(name.replace(VERSION_SUFFIX, ""));
}

export function interpret(call: Invocation, place: Place): Outcome {
  const { text, words, stdin } = call;
  const path = words[0] ?? "";
  const name = path.includes("/") ? basename(path) : path;
  const verb = [name];
  const forms = call.behind.length > 0 ? [words, ...call.behind] : [words];
  let rest: readonly string[] = words.slice(1);
  let program = find(path, name);
  if (!program) {
    const part: CommandPart = { text, effect: "run", forms, verb, rest };
    const steps = place.mentions ? [{ program: UNLISTED, args: readArgs(rest, UNLISTED, false) }] : NO_STEPS;
    const found = path === FETCHED
      ? { ...part, effect: "destroy", risk: "download" } as const
      : byItsWords(part, words);
    return { part: found, output: passOn(stdin), cwd: call.cwd, finding: NOTHING, steps };
  }

  let { cwd } = call;
  let opaque = call.opaque || (name !== path && !SYSTEM_BIN.test(path));
  let outputs: readonly Target[] = NO_TARGETS;
  let args: Args;
  let steps: readonly Step[] = NO_STEPS;
  /** The row is the one for any subcommand that is not listed. */
  let isUnlisted = false;
  // Descend through subcommands, gathering what the options on the way add.
  for (;;) {
    const level: Program = program;
    args = readArgs(rest, level, level.sub !== undefined || level.wraps !== undefined);
    steps = steps === NO_STEPS ? [{ program: level, args }] : [...steps, { program: level, args }];
    program = choose(level, args);
    if (has(args, level.chdir)) cwd = valuesOf(args, level.chdir).reduce(enter, cwd);
    if (has(args, program.outputs)) {
      outputs = [
        ...outputs,
        ...files(valuesOf(args, program.outputs).filter((file) => file !== "-")),
      ];
    }
    if (has(args, level.runs)) opaque ||= valuesOf(args, level.runs).some((value) => !level.unless?.test(value));
    opaque ||= args.wild && level.optionsMatter;
    if (level.only) opaque ||= args.options.some(({ name }) => !level.only!.includes(name));
    const word = args.operands[0];
    if (program !== level || !level.sub || word === undefined || verb.length > MAX_GROUPS) break;
    const next = level.sub(word);
    if (next || !level.otherwise) verb.push(word);
    rest = next || !level.otherwise ? args.operands.slice(1) : args.operands;
    // After `--`, a word that looks like a subcommand may be a file's name.
    opaque ||= next ? args.dashes !== undefined : !isKnown(word);
    isUnlisted = !next;
    program = next ?? level.otherwise ?? level;
  }
  // One glob or unknown word may stand for many operands.
  opaque ||= program.beyond?.harmless === false && !args.operands.every(isLiteral);

  // An unlisted subcommand is still among the operands.
  const asksForHelp = isHelp(args, isUnlisted && program.effect === "destroy" ? 1 : 0, verb.length, program.opaque);
  const finding = asksForHelp ? NOTHING : read(program, args, rest, stdin, place);
  let effect = asksForHelp ? "read" : worse(program.effect, finding.effect ?? "read");
  opaque ||= (program.opaque === true && !asksForHelp) || effect === "run";

  let targets: readonly Target[] | undefined;
  const named = outputs.length === 0 ? finding.writes ?? outputs : [...outputs, ...finding.writes ?? []];
  /** Its changes to files are all that it does. */
  const onlyWrites = effect === "read" || effect === "run";
  if (named.length > 0 || finding.within) {
    const change = changeOf(program.writes, named, finding, cwd, place);
    // A `write` in its own right changes more files than those that it names.
    if (effect !== "write") targets = change.targets;
    effect = worse(effect, change.effect);
    // A repository in a scratch folder can reach out of it, through its hooks or as a worktree of the project.
    opaque ||= program.writes === "repository" && change.effect === "scratch";
  }
  if (opaque) effect = worse(effect, "run");
  const reach = asksForHelp || program.reach === "none" ? undefined : finding.reach ?? program.reach;
  let part: CommandPart = { text, effect, forms, verb, rest, targets, opaque, reach };
  if (effect === "destroy") {
    part = withDanger(part, { call, program, steps, finding, named, onlyWrites, cwd }, place);
  } else if (isUnlisted && program.effect === "run" && effect === "run" && !finding.commands) {
    part = byItsWords(part, words, steps[0]!.program.risk);
  }
  // Whatever a query prints came from the network.
  const input = reach === "network" && effect === "read" ? FETCHED : stdin;
  const output = call.isHeard ? finding.output ?? outputOf(program, args, rest, input) : ANY;
  return { part, output, cwd, finding, steps };
}

function byItsWords(part: CommandPart, words: readonly string[], risk?: Risk): CommandPart {
  const word = tellingWord(words);
  if (word === undefined) return part;
  const danger = { ...part, effect: "destroy", risk: risk && !isBounded(risk) ? risk : "unknown" } as const;
  return word === words[0] ? danger : { ...danger, forced: true, forcedBy: [word] };
}

/** The row that the options and the number of operands select. Only a whole option can make a program harmless. */
function choose(program: Program, args: Args): Program {
  if (args.options.length > 0) {
    for (const { names, program: other } of program.when) {
      if (other.harmless ? hasExactly(args, names) : has(args, names)) return choose(other, args);
    }
  }
  const { matching } = program;
  if (matching && args.operands.some((word) => matching[0].test(word))) return choose(matching[1], args);
  return program.beyond && args.operands.length > (program.upTo ?? 0) ? choose(program.beyond, args) : program;
}

/** `--help` with nothing to act on, or `--version` with no subcommand either. */
function isHelp({ options, operands }: Args, upTo: number, verbs: number, opaque: boolean | undefined): boolean {
  if (options.length !== 1 || operands.length > upTo) return false;
  const { name } = options[0]!;
  return name === "--version" || name === "-version"
    ? verbs + operands.length === 1
    : !opaque && (name === "--help" || name === "-help");
}

function read(program: Program, args: Args, words: readonly string[], stdin: string, place: Place): Finding {
  if (program.changes) return { writes: files([program.changes.replace("~", () => place.home)]) };
  const found = program.reader && READERS[program.reader]({ words, args, stdin, place });
  if (program.writes === "cwd" || program.writes === "repository") {
    return { ...found, within: ["."], writing: program.is };
  }
  if (program.writes) {
    const writes = written(program.writes, args, place);
    // With no operand, such a program has a default of its own or filters its input.
    return writes.length === 0 ? { effect: program.is ?? "read" } : { writes, writing: program.is ?? "write" };
  }
  if (program.wraps === undefined || (found && program.reader !== "task")) return found ?? NOTHING;
  const command = args.operands.slice(program.wraps);
  if (command[0] === "--") command.shift();
  return { effect: found?.effect, commands: command.length > 0 ? [command] : [] };
}

function outputOf({ prints }: Program, args: Args, words: readonly string[], stdin: string): string {
  switch (prints) {
    case "paths":
      // `basename a/-o` and `date +-o` print an option.
      return words.some((word) => /[/+]-/.test(word)) ? ANY : PATH;
    case "numbers":
      return NUMBER;
    case "fields":
      return words.some((word) => /(\.(number|id|databaseId|sha|oid)|\blength)$/.test(word) && !/[",+]/.test(word))
        ? NAME
        : passOn(stdin);
    case "a download":
      return FETCHED;
    case "its words":
      return args.options.length > 0 || words.some((word) => word.includes("\\"))
        ? passOn(words.join())
        : words.join(" ");
    case "its input":
      return stdin === "" ? ANY : several(stdin);
    case undefined:
      return passOn(stdin);
  }
}

/** A download stays one through whatever filters it. */
function passOn(input: string): string {
  return input.includes(FETCHED) ? FETCHED : ANY;
}
