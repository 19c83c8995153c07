/** The shell's own commands that change what later words mean. Those that do not are rows in `programs/system.ts`. */
import { dirname, isWithin } from "../util/path.ts";
import { isHarmless } from "./environment.ts";
import { variable } from "./expansion.ts";
import { enter } from "./interpreter.ts";
import { forget, merge } from "./scope.ts";
import type { Shell } from "./shell.ts";
import { tempDirs } from "./targets.ts";
import { ANY, either, FETCHED, isKnown, NAME, PATH, several } from "./unknown.ts";

/** Applies the builtin to the shell, and returns its output if that is known. */
type Builtin = (shell: Shell, args: readonly string[], text: string) => string | void;

function operandsOf(args: readonly string[]): string[] {
  return args.filter((arg) => arg === "-" || !arg.startsWith("-"));
}

function cd(shell: Shell, args: readonly string[]): void {
  const { scope, place } = shell;
  const folder = operandsOf(args)[0] ?? variable(shell, "HOME");
  const unclear = /^[-+]|[*?[]/.test(folder) || args.includes("-P") || args.includes("-n");
  const cwd = unclear ? [PATH] : enter(scope.cwd, folder);
  const exists = (path: string): boolean =>
    path === place.cwd || path === place.home || tempDirs(place).includes(path) ||
    shell.made.some((made) => isWithin(made, path)) || place.disk?.isDirectory(path) === true;
  shell.scope = { cwd, variables: scope.variables };
  shell.changes++;
  if (!cwd.every(exists)) shell.failed = scope;
}

/** Outside a function `local` fails, and so does `unset` of what is read-only. The old value then stays. */
function assignOrFail(shell: Shell, name: string, value: string, text: string): void {
  shell.assign(name, either(shell.scope.variables.get(name) ?? value, value), text);
}

function unset(shell: Shell, args: readonly string[], text: string): void {
  for (const name of operandsOf(args)) assignOrFail(shell, args.includes("-f") ? `${name}()` : name, "", text);
}

function declare(kind?: "export" | "local"): Builtin {
  const exports = kind === "export";
  return (shell, args, text) => {
    // A reference or an integer evaluates whatever is assigned to it later.
    if (!exports && args.some((arg) => /^-\w*[inlu]/.test(arg))) shell.doubt(text);
    const exported = exports || args.some((arg) => /^-\w*x/.test(arg));
    for (const arg of operandsOf(args)) {
      const at = arg.indexOf("=");
      const name = at < 0 ? arg : arg.slice(0, at);
      const value = at < 0 ? variable(shell, name) : arg.slice(at + 1);
      if ((exported && !isHarmless(name, value)) || value.startsWith("(")) shell.doubt(text);
      if (kind === "local") assignOrFail(shell, name, value, text);
      else shell.assign(name, value, text);
    }
  };
}

function read(fallback: string): Builtin {
  return (shell, args, text) => {
    if (args.includes("-C")) shell.doubt(text);
    const names = args.filter((arg, i) => !arg.startsWith("-") && !/^-\w*[dnNptuisO]$/.test(args[i - 1] ?? ""));
    const line = shell.stdin === "" || args.includes("-u") ? ANY : either(shell.stdin, PATH);
    for (const name of names.length > 0 ? names : [fallback]) shell.assign(name, line, text);
  };
}

function source(shell: Shell, args: readonly string[], text: string): void {
  const fetched = args[0]?.includes(FETCHED) || (args[0] === "/dev/stdin" && shell.stdin.includes(FETCHED));
  if (fetched) shell.evaluate(FETCHED, text);
  if (/(^|\/)bin\/activate$/.test(args[0] ?? "")) {
    shell.assign("VIRTUAL_ENV", enter(shell.scope.cwd, dirname(dirname(args[0]!))).reduce(either), text);
  }
}

/** These options change what a glob matches. */
function shopt(shell: Shell, args: readonly string[], text: string): void {
  if (args.includes("-s") && args.some((arg) => /^(dotglob|globstar)$/.test(arg))) shell.assign("BASHOPTS", ANY, text);
}

/** `test -v 'a[$(x)]'` evaluates the subscript. */
function test(shell: Shell, args: readonly string[], text: string): void {
  if (args.some((arg, i) => args[i - 1] === "-v" && !/^\w+$/.test(arg))) shell.doubt(text);
}

function printf(shell: Shell, [first = "", ...rest]: readonly string[], text: string): string | void {
  if (first.startsWith("-v")) return shell.assign(first.slice(2) || (rest[0] ?? ""), ANY, text);
  if (first[0] === ANY && rest.length > 0) shell.doubt(text);
  return /^%s(\\[n0])?$/.test(first) && rest.length > 0 ? rest.reduce((a, b) => several(either(a, b))) : undefined;
}

function positionals(shell: Shell): void {
  const variables = new Map([...shell.scope.variables].filter(([name]) => !/^[\d@*]/.test(name)));
  if (variables.size < shell.scope.variables.size) shell.scope = { cwd: shell.scope.cwd, variables };
}

function trap(shell: Shell, args: readonly string[], text: string): void {
  const [action = "", ...signals] = operandsOf(args);
  if (action === "-" || signals.length === 0) return;
  shell.fire(action, text);
  shell.traps.push({ action, text });
  // Any trap but the last one may fire between two commands.
  if (!signals.every((signal) => /^(EXIT|0|(SIG)?(INT|TERM|HUP))$/.test(signal))) {
    shell.scope = merge(shell.scope, forget(shell.scope));
  }
}

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ["cd", cd],
  ["pushd", cd],
  ["popd", (shell) => cd(shell, ["-"])],
  ["pwd", (shell) => variable(shell, "PWD")],
  ["export", declare("export")],
  ["declare", declare()],
  ["typeset", declare()],
  ["local", declare("local")],
  ["readonly", declare()],
  ["unset", unset],
  ["deactivate", (shell, _, text) => shell.assign("VIRTUAL_ENV", "", text)],
  ["shopt", shopt],
  ["break", (shell) => shell.leave()],
  ["continue", (shell) => shell.leave()],
  ["read", read("REPLY")],
  ["mapfile", read("MAPFILE")],
  ["readarray", read("MAPFILE")],
  ["getopts", (shell, args, text) => shell.assign(args[1] ?? "", isKnown(args[0] ?? "") ? NAME : ANY, text)],
  ["set", positionals],
  ["shift", positionals],
  ["eval", (shell, args, text) => shell.nested(() => shell.evaluate(args.join(" "), text))],
  ["source", source],
  [".", source],
  ["trap", trap],
  ["test", test],
  ["[", test],
  ["printf", printf],
]);
