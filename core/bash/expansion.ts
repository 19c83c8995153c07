/** Expands words as the shell would, as far as the text tells, and visits every command hidden inside them. */
import type { Shell } from "./shell.ts";
import type { ArithmeticExpression, ParameterExpansionPart, Word, WordPart } from "./syntax.ts";
import { tempDirs } from "./targets.ts";
import { ANY, either, FETCHED, isKnown, isWild, NAME, NUMBER, PATH } from "./unknown.ts";

/** Where field splitting will cut. */
const CUT = "\0";
const SPECIAL = /[$`"'\\{(~]/;
const SIMPLY_QUOTED = /^(?:'[^']*'|"[^"$`\\]*(?:\\[^"$`\\\n][^"$`\\]*)*")$/;
const LIST = /\$\{?@|\[[@*]\]/;
const ONLY_A_LIST = /^"?\$(@|\{!?(@|\w+\[[@*]\])\}|\{#.*\})"?$/;
const MAX_ALTERNATIVES = 64;

/** Adds the fields that `word` expands to. */
export function expandInto(fields: string[], shell: Shell, word: Word): void {
  const quick = literalValue(word);
  if (quick !== undefined) return void fields.push(quick);
  expandParts(fields, shell, word);
  // What stands before a list is joined to its first item only, and the others are words of their own.
  if (LIST.test(word.text) && !ONLY_A_LIST.test(word.text)) fields.push(ANY);
}

function expandParts(fields: string[], shell: Shell, word: Word): void {
  const parts = word.parts;
  if (!parts) return void fields.push(withHome(shell, word, word.value));
  if (parts.length === 1 && parts[0]!.type === "DoubleQuoted") return void fields.push(valueOf(shell, parts[0]!));
  let alternatives = [""];
  let quoted = false;
  for (const part of parts) {
    quoted ||= part.type.endsWith("Quoted");
    let values = part.type === "BraceExpansion" ? braces(shell, part) : [valueOf(shell, part)];
    if (/^(Simple|Parameter|Command)Expansion$/.test(part.type)) {
      // Unquoted, a value is cut at white space, and one that could be anything could be further words.
      values = values.map((value) => value.replace(/\s+/g, CUT) + (isWild(value) ? CUT + ANY : ""));
    }
    if (alternatives.length * values.length > MAX_ALTERNATIVES) values = [ANY];
    alternatives = alternatives.flatMap((start) => values.map((value) => start + value));
  }
  for (const alternative of alternatives) {
    for (const field of withHome(shell, word, alternative).split(CUT)) if (field || quoted) fields.push(field);
  }
}

/** The value of a word where the shell does not split it: in an assignment, a redirect or a test. */
export function expandOne(shell: Shell, word: Word): string {
  return literalValue(word) ?? withHome(shell, word, word.parts ? joinParts(shell, word.parts) : word.value);
}

export function joinParts(shell: Shell, parts: readonly WordPart[]): string {
  let text = "";
  for (const part of parts) text += valueOf(shell, part);
  return text;
}

/** Most words need no expansion, and the parser only takes a word apart when asked. */
function literalValue({ text }: Word): string | undefined {
  if (text[0] === '"' || text[0] === "'") return SIMPLY_QUOTED.test(text) ? text.slice(1, -1) : undefined;
  return SPECIAL.test(text) ? undefined : text;
}

/** The parser has no part for a tilde, so the text shows whether one was unquoted. */
function withHome(shell: Shell, { text }: Word, value: string): string {
  if (!/^(\w+=)?~/.test(text)) return value;
  return value.replace(/~[^/]*/, (tilde) => tilde === "~" ? variable(shell, "HOME") : PATH);
}

function valueOf(shell: Shell, part: WordPart): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return part.value;
    case "AnsiCQuoted":
      return part.value.split("\0")[0]!;
    case "Glob":
      if (part.parts) joinParts(shell, part.parts);
      return part.text;
    case "DoubleQuoted":
    case "LocaleString":
      return joinParts(shell, part.parts);
    case "SimpleExpansion":
      return variable(shell, part.text.slice(1));
    case "ParameterExpansion":
      return shell.nested(() => parameter(shell, part));
    case "CommandExpansion":
      // `${ …; }` runs in this shell, where it could change anything that is known.
      if (part.text.startsWith("${")) shell.doubt(part.text);
      return shell.substitute(part.script, part.text);
    case "ProcessSubstitution":
      return processSubstitution(shell, part);
    case "ArithmeticExpansion":
      arithmetic(shell, part.expression, part.text);
      return NUMBER;
    case "BraceExpansion":
      if (part.parts) joinParts(shell, part.parts);
      return isKnown(part.text) && !part.parts ? part.text : ANY;
    case "ExtendedGlob":
      if (part.parts) joinParts(shell, part.parts);
      return ANY;
  }
}

function processSubstitution(
  shell: Shell,
  { operator, script, text }: Extract<WordPart, { type: "ProcessSubstitution" }>,
): string {
  const { stdin } = shell;
  if (operator === ">") shell.stdin = ANY;
  shell.piped = shell.substitute(script, text);
  shell.stdin = stdin;
  return shell.piped.includes(FETCHED) ? `/dev/fd/${FETCHED}` : "/dev/fd/63";
}

function braces(shell: Shell, part: WordPart): string[] {
  const inner = part.text.slice(1, -1);
  if (/^\d+\.\.\d+(\.\.\d+)?$/.test(inner)) return [NUMBER];
  if (inner.includes(",") && !SPECIAL.test(inner)) return inner.split(",");
  valueOf(shell, part);
  return [ANY];
}

export function variable(shell: Shell, name: string): string {
  const set = shell.scope.variables.get(name);
  shell.spend(set?.length ?? 0);
  if (set !== undefined) return set;
  if (name === "HOME") return shell.place.home;
  if (name === "TMPDIR") return tempDirs(shell.place)[0] ?? ANY;
  if (name === "PWD") return shell.scope.cwd.reduce(either);
  if (name === "USER") return NAME;
  // These come from the user's environment, where a place or a key is not an option.
  if (/^([A-Z\d_]+_(URL|URI|DSN|HOST|DIR|HOME|ROOT|PATH|TOKEN|KEY)|GOPATH|GOROOT|VIRTUAL_ENV)$/.test(name)) return PATH;
  return /^([?$!#]|RANDOM|PPID|E?UID|SECONDS|LINENO|PIPESTATUS)$/.test(name) ? NUMBER : ANY;
}

function parameter(shell: Shell, { parameter: name, prefix, index, operation, text }: ParameterExpansionPart): string {
  if (index && !/^[@*]$/.test(index.text)) arithmeticWord(shell, index);
  // Indirection and prompt expansion evaluate a variable's value as code.
  const listsKeys = operation?.type === "Names" || (index !== undefined && /^[@*]$/.test(index.text));
  if (prefix === "!" && !listsKeys) shell.doubt(text);
  const value = prefix === "#" ? NUMBER : prefix === "!" ? ANY : variable(shell, name);
  switch (operation?.type) {
    case undefined:
    case "Names":
      return value;
    case "Default": {
      const other = expandOne(shell, operation.operand);
      const result = name === "TMPDIR" && operation.operator.endsWith("-") ? value : either(value, other);
      if (operation.operator.endsWith("=")) shell.assign(name, result, text);
      return result;
    }
    case "Remove":
      expandOne(shell, operation.operand);
      // Cutting the end keeps the start, and cutting the start at a slash leaves a file's name.
      return operation.operator[0] === "%" || operation.operand.text.endsWith("/") ? either(value, PATH) : ANY;
    case "Replace":
      expandOne(shell, operation.pattern);
      expandOne(shell, operation.replacement);
      return ANY;
    case "Slice":
      arithmeticWord(shell, operation.offset);
      if (operation.length) arithmeticWord(shell, operation.length);
      return operation.offset.text === "0" ? either(value, NAME) : ANY;
    case "CaseModification":
      if (operation.operand) expandOne(shell, operation.operand);
      return either(value, PATH);
    case "Transform":
    case "Unknown":
      if (operation.type === "Unknown" || !/^[QEULu]$/.test(operation.operand.text)) shell.doubt(text);
      return ANY;
  }
}

/** A word that the shell evaluates as arithmetic, such as a subscript. */
export function arithmeticWord(shell: Shell, word: Word): void {
  evaluate(shell, expandOne(shell, word), word.text);
}

export function arithmetic(shell: Shell, root: ArithmeticExpression | undefined, text: string): void {
  // A long sum is a deep tree, so this keeps a stack of its own.
  const stack = root ? [root] : [];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (node.type === "ArithmeticBinary") {
      if (node.left.type === "ArithmeticWord" && /^(?![=!<>]=$).*=$/.test(node.operator)) {
        if (node.operator !== "=") evaluate(shell, node.left.value, text);
        shell.assign(node.left.value, NUMBER, text);
      }
      stack.push(node.right, node.left);
    } else if (node.type === "ArithmeticUnary") {
      if (node.operand.type === "ArithmeticWord" && node.operator.length === 2) {
        evaluate(shell, node.operand.value, text);
        shell.assign(node.operand.value, NUMBER, text);
      }
      stack.push(node.operand);
    } else if (node.type === "ArithmeticTernary") stack.push(node.alternate, node.consequent, node.test);
    else if (node.type === "ArithmeticGroup") stack.push(node.expression);
    else if (node.type === "ArithmeticWord") {
      const simple = /^\$(\w+|[#?$])$/.exec(node.value)?.[1];
      evaluate(shell, node.parts ? joinParts(shell, node.parts) : simple ? variable(shell, simple) : node.value, text);
    } else evaluate(shell, shell.substitute(node.script, node.text), text);
  }
}

/** Arithmetic expands what quotes hid, and evaluates each variable's value in turn. Only plain sums are certain. */
function evaluate(shell: Shell, expression: string, text: string): void {
  const plain = /^[\w\s\uFDD4+*/%()<>!&|^?:,#[\]-]*$/.test(expression);
  const numeric = (name: string): boolean => /^[\d\s\uFDD4-]*$/.test(shell.scope.variables.get(name) ?? "");
  if (!plain || !(expression.match(/\b[a-z_]\w*/gi) ?? []).every(numeric)) shell.doubt(text);
}
