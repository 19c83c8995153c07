/** One simple command: its assignments, its redirects, its program, and whatever that program runs in turn. */
import { BUILTINS } from "./builtins.ts";
import { type CommandPart, type Invocation, isBounded, type Risk, type Target } from "./command.ts";
import { isHarmless, isSteering } from "./environment.ts";
import { arithmeticWord, expandInto, expandOne, joinParts, variable } from "./expansion.ts";
import { enter, interpret, isProgram, type Outcome } from "./interpreter.ts";
import { inputPart, withMentions } from "./mentions.ts";
import { forget } from "./scope.ts";
import { removedByFind } from "./search.ts";
import type { Shell } from "./shell.ts";
import { type Assignment, type Command, type Redirection, Refusal } from "./syntax.ts";
import { assess, isStream } from "./targets.ts";
import { ANY, either, FETCHED, PATH } from "./unknown.ts";

/** The values of `name()` in a scope: a function that leaves the scope alone, and one that may not. */
export const PURE_FUNCTION = "pure";
export const IMPURE_FUNCTION = "impure";

type Setting = readonly [name: string, value: string];

const NO_COMMANDS: readonly (readonly string[])[] = [];

export function simpleCommand(shell: Shell, node: Command, source: string): string {
  const text = source.slice(node.pos, node.end);
  const outer = shell.stdin;
  let stdin = outer;
  const words: string[] = [];
  const settings: Setting[] = [];

  for (const item of node.prefix) {
    if (item.type !== "Assignment") stdin = redirect(shell, item, source) ?? stdin;
    else if (node.name) settings.push([item.name, assigned(shell, item)]);
    else shell.assign(item.name, assigned(shell, item), text);
  }
  if (node.name) {
    // With extended globs off, as they are in a script, this is a negated subshell.
    if (node.name.text.startsWith("!(")) return shell.evaluate(text.slice(1), text);
    expandInto(words, shell, node.name);
  }
  for (const item of node.suffix) {
    if (item.type === "Word") expandInto(words, shell, item);
    else if (item.type === "Assignment") words.push(`${item.name}=${assigned(shell, item)}`);
    else stdin = redirect(shell, item, source) ?? stdin;
  }
  while ((words[0] === "builtin" || words[0] === "command") && BUILTINS.has(words[1] ?? "")) words.shift();
  const name = words[0];
  // `$(<file)` is the file's content.
  if (name === undefined) return node.prefix.some(({ type }) => type !== "Assignment") ? stdin : "";
  if (name === "exec" && stdin !== outer) shell.stdin = ANY;

  const defined = shell.scope.variables.size > 0 ? shell.scope.variables.get(`${name}()`) : undefined;
  // A body may call a function that was defined after it.
  if (
    defined !== undefined &&
    (defined !== PURE_FUNCTION || [...shell.scope.variables.values()].includes(IMPURE_FUNCTION))
  ) {
    shell.scope = forget(shell.scope);
    shell.changes++;
  }
  // The body was judged where it was defined. A program of that name still counts, as the definition may not hold.
  if ((defined === PURE_FUNCTION || defined === IMPURE_FUNCTION) && settings.length === 0 && !isProgram(name)) {
    if (shell.place.mentions) inputPart(shell, text, words.slice(1));
    return ANY;
  }

  const opaque = settings.length > 0 &&
    applySettings(shell, name === "read" ? settings.filter(([key]) => key !== "IFS") : settings, text);
  const output = invoke(shell, {
    text,
    words,
    stdin,
    cwd: shell.scope.cwd,
    variables: withSettings(shell.scope.variables, settings),
    opaque,
    isHeard: shell.isHeard,
    behind: NO_COMMANDS,
  });
  const builtin = BUILTINS.get(name);
  if (!builtin) return output;
  shell.stdin = stdin;
  const known = builtin(shell, words.slice(1), text);
  shell.stdin = outer;
  return known ?? output;
}

function withSettings(variables: Invocation["variables"], settings: readonly Setting[]): Invocation["variables"] {
  return settings.length > 0 ? new Map([...variables, ...settings]) : variables;
}

/** Whether variables set for one program could make it do more. Those that steer any program are a part of their own. */
function applySettings(shell: Shell, settings: readonly Setting[], text: string): boolean {
  if (settings.some(([name, value]) => isSteering(name, value))) shell.doubt(text);
  return !settings.every(([name, value]) => isHarmless(name, value));
}

function assigned(shell: Shell, { name, value, index, append, text }: Assignment): string {
  if (index) arithmeticWord(shell, index);
  const values: string[] = [];
  if (value.type === "Word") values.push(expandOne(shell, value));
  else {
    for (const element of value.elements) {
      if (/^\[(?!\w+\]=)/.test(element.text)) shell.doubt(text);
      expandInto(values, shell, element);
    }
  }
  if (append && value.type === "Word") return variable(shell, name) + values[0];
  if (append || index) values.push(shell.scope.variables.get(name) ?? "");
  return values.length > 0 ? values.reduce(either) : "";
}

function invoke(shell: Shell, call: Invocation): string {
  const outcome = interpret(call, shell.place);
  const { finding } = outcome;
  const removed = removedByFind(shell, call, outcome);
  const part = narrowed(shell.place.mentions ? withMentions(shell, call, outcome) : outcome.part, removed);
  const commands = finding.commands ?? NO_COMMANDS;
  // A runner such as `npx` is no part of its own: what it runs is the part, and it is opaque.
  const isRunner = commands.length > 0 && part.effect === "run";
  if (!isRunner) shell.parts.push(part);
  if (part.targets && (part.verb[0] === "mkdir" || part.verb[0] === "mktemp") && shell.made.length < 64) {
    shell.made.push(...part.targets.slice(0, 64).map(({ path }) => path));
  }
  if (finding.script === undefined && commands.length === 0) return outcome.output;

  const first = shell.parts.length;
  const output = invokeInner(shell, call, outcome, isRunner);
  for (let i = first; i < shell.parts.length; i++) {
    const inner = shell.parts[i]!;
    if (inner.risk) shell.parts[i] = narrowed({ ...inner, risk: riskBehind(outcome, inner.risk) }, removed);
  }
  return output;
}

/** The part that does a `find`'s removing, with what the search would match as its targets. */
function narrowed(part: CommandPart, removed: readonly Target[] | undefined): CommandPart {
  return removed && part.effect === "destroy" ? { ...part, targets: removed, risk: "files" } : part;
}

/** Behind `sudo` or in a container, a command's own risk is not what is at stake. */
function riskBehind({ part, finding }: Outcome, risk: Risk): Risk {
  if (part.risk === "privilege" || risk === "privilege") return "privilege";
  if (part.reach) return "service";
  // Such a script may run in other folders, or with other programs, than it seems to.
  return part.opaque && finding.script !== undefined && isBounded(risk) ? "unknown" : risk;
}

/** Follows the script or the commands that a program runs. */
function invokeInner(
  shell: Shell,
  call: Invocation,
  { part, finding, cwd, output }: Outcome,
  isRunner: boolean,
): string {
  if (finding.script !== undefined) {
    const { script, scriptArgs = [] } = finding;
    return shell.subshell(() => {
      shell.scope = { cwd, variables: childVariables(shell, scriptArgs) };
      return shell.evaluate(script, call.text);
    });
  }
  // A Python that is named by its path brings its own environment.
  const python = /^(.*)\/(python|pypy)[\d.]*$/.exec(call.words[0]!)?.[1];
  const own: Setting[] = python === undefined ? [] : [["VIRTUAL_ENV", enter(cwd, python).reduce(either)]];
  let last = output;
  for (const words of finding.commands!) {
    shell.spend(words.length);
    const settings = finding.settings?.map((each) => each.split(/=(.*)/s, 2) as [string, string]) ?? [];
    const inner: Invocation = {
      ...call,
      words,
      cwd: finding.elsewhere ? [PATH] : cwd,
      variables: withSettings(call.variables, [...settings, ...own]),
      opaque: applySettings(shell, settings, call.text) || call.opaque || isRunner,
      behind: part.effect === "read" ? call.behind : part.forms,
    };
    last = shell.nested(() => invoke(shell, inner));
  }
  return finding.output ?? (part.verb[0] === "xargs" && last !== PATH ? either(last, ANY) : last);
}

/** A new shell has its own arguments. Which of the other variables were exported is not followed. */
function childVariables(shell: Shell, args: readonly string[]): Map<string, string> {
  const inherited = [...forget(shell.scope).variables].filter(([name]) => /^[a-z_]\w*$/i.test(name));
  const own = args.slice(0, 10).map((value, i): [string, string] => [String(i), value]);
  return new Map([...inherited, ...own, ["@", args.length > 1 ? args.slice(1).reduce(either) : ANY]]);
}

/** Notes what a redirect writes, and returns what it puts on standard input, if anything. */
export function redirect(shell: Shell, node: Redirection, source: string): string | undefined {
  const input = follow(shell, node, source);
  const isStdin = !node.descriptor || (node.descriptor.type === "FileDescriptor" && node.descriptor.value === 0);
  return isStdin ? input : undefined;
}

function follow(shell: Shell, node: Redirection, source: string): string | undefined {
  if (node.type === "HereDoc") {
    // The parser lets a broken delimiter pass, and takes all that follows for the body.
    if (!node.closing) throw new Refusal("a here-document is not closed");
    const { parts, text } = node.body;
    return parts && !node.delimiter?.quoted ? joinParts(shell, parts) : text;
  }
  if (!node.target) throw new Refusal("a redirect has no target");
  const path = expandOne(shell, node.target);
  if (node.type === "HereString") return path;
  if (node.descriptor?.type === "FileDescriptorVariable") shell.assign(node.descriptor.name, ANY, node.descriptor.name);
  if (shell.place.mentions && /^<>?$/.test(node.operator)) inputPart(shell, source.slice(node.pos, node.end), [path]);
  if (node.operator === "<" || node.operator === "<&") {
    return path.includes(FETCHED) ? FETCHED : path === "/dev/fd/63" ? shell.piped : ANY;
  }
  // `>&2` names a descriptor, but `>&file` names a file.
  if (isStream(path) || (node.operator === ">&" && /^(\d+-?|-)$/.test(path))) return undefined;
  const { effect, targets } = assess([{ path, kind: "file" }], "write", shell.scope.cwd, shell.place);
  shell.parts.push({
    text: source.slice(node.pos, node.end),
    effect,
    forms: [],
    verb: [],
    rest: [],
    targets,
    // Only a device makes a redirect a `destroy`.
    ...effect === "destroy" && { risk: /^\/dev\/(tcp|udp)\//.test(path) ? "service" : "system" },
    redirect: true,
  });
  return undefined;
}
