/** The one interpreter of the program tables: from a simple command's words to what it does. */
import { absolute, basename } from "../path.ts";
import { type CommandEffect, type CommandPart, type Place, type Target, worse } from "./command.ts";
import { among, type Args, hasExactly, lookup, type Program, readArgs, valuesOf } from "./options.ts";
import { TABLES } from "./programs/mod.ts";
import { READERS } from "./readers/mod.ts";
import { files, type Finding, trees } from "./readers/reader.ts";
import type { Writes } from "./row.ts";
import { assess, isLiteral } from "./targets.ts";
import { ANY, either, FETCHED, isKnown, NAME, NUMBER, PATH } from "./unknown.ts";

export interface Invocation {
  readonly text: string;
  readonly words: readonly string[];
  readonly stdin: string;
  readonly cwd: readonly string[];
  /** It is started in a way that may run other code too: by a runner, or with a telling variable. */
  readonly opaque: boolean;
  /** The words of the runners that it is behind. */
  readonly behind: readonly (readonly string[])[];
}

export interface Outcome {
  readonly part: CommandPart;
  readonly output: string;
  /** The directories that it works in, after options such as `-C`. */
  readonly cwd: readonly string[];
  /** What it runs in turn. */
  readonly finding: Finding;
}

const programs = lookup(TABLES);
const SYSTEM_BIN = /^\/(usr\/(local\/)?|opt\/homebrew\/)?s?bin\/[^/]+$/;
/** A project's own copy of a tool does at least what the tool does. Any other local script is only its name. */
const LOCAL_TOOL = /(^|\/)\.?bin\/[^/]+$|\/(gradlew|mvnw|artisan|manage\.py)$/;
const NOTHING: Finding = {};

export function isProgram(name: string): boolean {
  return programs(name) !== undefined;
}

/** Follows `folder` from each directory that the shell may be in. */
export function enter(cwd: readonly string[], folder: string): string[] {
  if (!isKnown(folder)) return [PATH];
  if (folder.startsWith("/")) return [absolute("/", folder)];
  return cwd.map((from) => from === PATH ? PATH : absolute(from, folder));
}

export function interpret(call: Invocation, place: Place): Outcome {
  const first = call.words[0] ?? "";
  const name = first.includes("/") ? basename(first) : first;
  const trusted = name === first || SYSTEM_BIN.test(first);
  const verb = [name];
  const forms = call.behind.length > 0 ? [call.words, ...call.behind] : [call.words];
  let rest = call.words.slice(1);
  let program = trusted || LOCAL_TOOL.test(first)
    ? programs(name) ?? programs(name.replace(/[\d.]+$|(?<=.)@[^/]*$/, ""))
    : undefined;
  if (!program) {
    const part: CommandPart = { text: call.text, effect: first === FETCHED ? "destroy" : "run", forms, verb, rest };
    return { part, output: passOn(call.stdin), cwd: call.cwd, finding: NOTHING };
  }

  let { cwd } = call;
  let opaque = call.opaque || !trusted;
  let reach = program.reach;
  const named: Target[] = [];
  let args: Args;
  // Descend through subcommands, gathering what the options on the way add.
  for (;;) {
    const { spec }: Program = program;
    const leading = spec.sub !== undefined || spec.wraps !== undefined;
    args = readArgs(rest, program, leading);
    if (args.options.length > 0) {
      for (const folder of valuesOf(args, program.chdir)) cwd = enter(cwd, folder);
      for (const path of valuesOf(args, program.outputs)) if (path !== "-") named.push({ path, kind: "file" });
      opaque ||= among(args, program.runs).length > 0;
    }
    opaque ||= args.wild && optionsMatter(program);
    const chosen = choose(program, args);
    const word = args.operands[0];
    if (chosen !== program || !program.sub || word === undefined) {
      // One glob or unknown word may stand for many operands.
      opaque ||= chosen.beyond !== undefined && !isHarmless(chosen.beyond) && !args.operands.every(isLiteral);
      program = chosen;
      break;
    }
    const next: Program | undefined = program.sub(word);
    if (next || !program.otherwise) verb.push(word);
    rest = args.operands.slice(next || !program.otherwise ? 1 : 0);
    opaque ||= !isKnown(word);
    program = next ?? program.otherwise ?? program;
  }

  const { spec } = program;
  const asksForHelp = isHelp(args, verb.length, spec.opaque);
  const finding = asksForHelp ? NOTHING : read(program, args, rest, call.stdin, place);
  const own: CommandEffect = asksForHelp || spec.writes
    ? "read"
    : spec.is ?? (spec.otherwise === "group" ? "run" : "read");
  let effect = worse(own, finding.effect ?? "read");
  opaque ||= spec.opaque === true || effect === "run";
  reach = asksForHelp ? "none" : finding.reach ?? program.reach ?? reach;

  let targets: readonly Target[] | undefined;
  if (finding.writes) named.push(...finding.writes);
  if (named.length > 0) {
    const change = assess(named, finding.writing ?? "write", cwd, place);
    if (effect === "read" || effect === "run") targets = change.targets;
    effect = worse(effect, change.effect);
    // A repository in a scratch folder can reach out of it, through its hooks or as a worktree of the project.
    opaque ||= spec.writes === "repository" && change.effect === "scratch";
    if (spec.writes === "cwd" || spec.writes === "repository") targets = undefined;
  }
  if (opaque) effect = worse(effect, "run");
  const part: CommandPart = {
    text: call.text,
    effect,
    forms,
    verb,
    rest,
    targets,
    opaque,
    reach: reach === "none" ? undefined : reach,
  };
  return { part, output: finding.output ?? outputOf(program, args, rest, call.stdin), cwd, finding };
}

function optionsMatter({ spec, runs, outputs, when }: Program): boolean {
  return runs.length > 0 || outputs.length > 0 || spec.reader !== undefined || spec.wraps !== undefined ||
    when.some(([, other]) => !isHarmless(other));
}

function isHarmless({ spec }: Program): boolean {
  return (spec.is ?? "read") === "read" && !spec.writes && !spec.reader && !spec.opaque && !spec.beyond && !spec.when;
}

/** The row that the options and the number of operands select. Only a whole option can make a program harmless. */
function choose(program: Program, args: Args): Program {
  if (args.options.length > 0) {
    for (const [names, other] of program.when) {
      if (isHarmless(other) ? hasExactly(args, names) : among(args, names).length > 0) return choose(other, args);
    }
  }
  return program.beyond && args.operands.length > (program.spec.upTo ?? 0) ? choose(program.beyond, args) : program;
}

/** `--help` with nothing to act on, or `--version` with no subcommand either. */
function isHelp({ options, operands }: Args, verbs: number, opaque: boolean | undefined): boolean {
  if (options.length !== 1 || operands.length > 0) return false;
  const { name } = options[0]!;
  return verbs === 1 && /^--?version$/.test(name) ? true : !opaque && /^--?help$/.test(name);
}

function read({ spec }: Program, args: Args, words: readonly string[], stdin: string, place: Place): Finding {
  const found = spec.reader ? READERS[spec.reader]({ words, args, stdin, place }) : undefined;
  if (spec.writes) {
    const writes = written(spec.writes, args, place);
    // With no operand, such a program has a default of its own or filters its input.
    return writes.length === 0 ? { effect: spec.is ?? "read" } : { writes, writing: spec.is ?? "write" };
  }
  if (spec.wraps === undefined || (found && spec.reader !== "task")) return found ?? NOTHING;
  const command = args.operands.slice(spec.wraps);
  if (command[0] === "--") command.shift();
  return { effect: found?.effect, commands: command.length > 0 ? [command] : [] };
}

function written(writes: Writes, args: Args, place: Place): Target[] {
  const { operands } = args;
  switch (writes) {
    case "files":
      return files(operands);
    case "trees":
      return trees(operands);
    case "folders":
      return operands.map((path) => ({ path, kind: "folder" }));
    case "rest":
      return trees(operands.slice(1));
    case "last":
      return trees(operands.slice(-1));
    case "cwd":
      return trees([NAME]);
    case "repository":
      return files(["."]);
    case "copy":
    case "move": {
      const into = valuesOf(args, ["-t", "--target-directory"]).findLast(Boolean);
      const sources = into ? operands : operands.slice(0, -1);
      const last = into ?? operands.at(-1) ?? ANY;
      const isFolder = into !== undefined || sources.length > 1 || /(^|\/)\.{0,2}$/.test(last) ||
        place.disk?.isDirectory(absolute(place.cwd, last));
      const inside = sources.map((source) => `${last}/${isKnown(basename(source)) ? basename(source) : NAME}`);
      const landing = isFolder ? inside.map((path) => path.replace(/\/\.$/, `/${NAME}`)) : [last];
      return trees(writes === "move" ? [...sources, ...landing] : landing);
    }
  }
}

function outputOf({ spec }: Program, args: Args, words: readonly string[], stdin: string): string {
  switch (spec.prints) {
    case "paths":
      return PATH;
    case "numbers":
      return NUMBER;
    case "a download":
      return FETCHED;
    case "its words":
      return args.options.length > 0 || words.some((word) => word.includes("\\"))
        ? passOn(words.join())
        : words.join(" ");
    case "its input":
      return stdin === "" ? ANY : either(stdin, NUMBER);
    case undefined:
      return passOn(stdin);
  }
}

/** A download stays one through whatever filters it. */
function passOn(input: string): string {
  return input.includes(FETCHED) ? FETCHED : ANY;
}
