/**
 * Follows a command line through its control flow, so that every simple command in it is judged in the directory and
 * with the variables that it would have. What cannot be known is never taken for harmless.
 */
import { type Classification, type CommandEffect, type Place, worse } from "./command.ts";
import { arithmetic, arithmeticWord, expandInto, expandOne } from "./expansion.ts";
import { FILE, noteNames } from "./mentions.ts";
import { forget, merge, type Scope } from "./scope.ts";
import { Shell } from "./shell.ts";
import { IMPURE_FUNCTION, PURE_FUNCTION, redirect, simpleCommand } from "./simple.ts";
import {
  admit,
  MAX_DEPTH,
  type ParsedScript,
  parseScript,
  Refusal,
  sound,
  type SyntaxNode,
  type TestExpression,
} from "./syntax.ts";
import { ANY, either, FETCHED, fillUnknown, isKnown, NUMBER, several } from "./unknown.ts";

/**
 * Says what a shell command would do, without running it. Never throws.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { classifyCommand } from "@pi-gearbox/core";
 *
 * const place = { cwd: "/project", home: "/home/user", tempDir: "/tmp" };
 * assert.equal(classifyCommand("git -C web log -3 2>/dev/null | head", place).effect, "read");
 * assert.equal(classifyCommand("cd /tmp && echo hi > note", place).effect, "scratch");
 * assert.equal(classifyCommand("find . -name '*.o' -delete", place).effect, "destroy");
 * ```
 */
export function classifyCommand(command: string, place: Place): Classification {
  const walker = new Walker(place);
  try {
    admit(command);
    walker.script(parseScript(command), command);
    walker.finish();
  } catch (error) {
    // Anything but a refusal is the parser running out of stack.
    const reason = error instanceof Refusal
      ? error.message
      : error instanceof RangeError
      ? `it is over ${MAX_DEPTH} levels deep`
      : String(error);
    return { effect: "unparsed", parts: [], reason };
  }
  let effect: CommandEffect = "read";
  for (const part of walker.parts) effect = worse(effect, part.effect);
  // A line that starts a server and then calls it finds that server inside the jail as well.
  const parts = walker.serves
    ? walker.parts.map((part) => part.reach === "loopback" ? { ...part, reach: undefined } : part)
    : walker.parts;
  return { effect, parts };
}

type Node<Type extends SyntaxNode["type"]> = Extract<SyntaxNode, { type: Type }>;

class Walker extends Shell {
  /** The line leaves something running in the background. */
  serves = false;
  /** The line defines a function. */
  private defines = false;
  private loops = 0;
  /** The text that positions refer to. */
  private source = "";

  script(parsed: ParsedScript | undefined, source: string): string {
    const script = sound(parsed);
    const outer = this.source;
    this.source = script.source ?? source;
    const output = this.list(script.commands);
    this.source = outer;
    return output;
  }

  /** A function's body runs later than where it stands, so a request in it may carry anything that the line reads. */
  finish(): void {
    if (!this.defines) return;
    const carries = [...this.read];
    this.parts.forEach((part, i) => part.carries && (this.parts[i] = { ...part, carries }));
  }

  substitute(script: ParsedScript | undefined, text: string): string {
    this.spend(text.length);
    const { isHeard } = this;
    this.isHeard = true;
    const output = this.subshell(() => this.script(script, this.source));
    this.isHeard = isHeard;
    return output;
  }

  evaluate(source: string, text: string): string {
    this.spend(source.length);
    if (source === FETCHED) {
      this.parts.push({ text, effect: "destroy", risk: "download", forms: [], verb: [], rest: [] });
    }
    // An unknown stretch could be any code. What is known around it still counts.
    if (!isKnown(source.replaceAll(NUMBER, "1"))) this.doubt(text);
    const filled = fillUnknown(source.replaceAll(NUMBER, "1"), "${_}");
    return this.script(parseScript(filled), filled);
  }

  /** Visits statements in turn. A list of one leaves `failed` for the `&&` or `if` around it. */
  private list(statements: readonly Node<"Statement">[]): string {
    let output: string | undefined;
    for (const { command, background, end } of statements) {
      this.settle();
      // The parser accepts `&;`, which bash does not.
      if (background && /^&?[ \t]*;(?![;&])/.test(this.source.slice(end, end + 40))) {
        throw new Refusal("syntax error: `&;`");
      }
      this.serves ||= background === true;
      const next = background ? this.subshell(() => this.visit(command)) : this.visit(command);
      output = output === undefined ? next : this.both(output, next);
    }
    return output ?? "";
  }

  /** The output of one command and then another. */
  private both(first: string, second: string): string {
    return this.isHeard ? several(either(first, second)) : ANY;
  }

  /** Goes on whether or not the last command succeeded. */
  private settle(): Scope {
    if (this.failed) this.scope = merge(this.scope, this.failed);
    this.failed = undefined;
    return this.scope;
  }

  private block(list: Node<"CompoundList">): string {
    return this.nested(() => this.list(list.commands));
  }

  private visit(node: SyntaxNode): string {
    switch (node.type) {
      case "Command":
        return simpleCommand(this, node, this.source);
      case "Pipeline":
        return this.pipeline(node);
      case "AndOr":
        return this.andOr(node);
      case "Redirected": {
        const outer = this.stdin;
        for (const each of node.redirects) this.stdin = redirect(this, each, this.source) ?? this.stdin;
        const output = this.visit(node.command);
        this.stdin = outer;
        return output;
      }
      case "Subshell":
        return this.subshell(() => this.list(node.body.commands));
      case "BraceGroup":
        return this.block(node.body);
      case "Coproc":
        return this.subshell(() => this.visit(node.body));
      case "If":
        this.branches([node, ...node.elif], node.else);
        return ANY;
      case "Case":
        expandOne(this, node.word);
        for (const { pattern, body } of node.items) {
          const before = this.scope;
          for (const word of pattern) expandOne(this, word);
          this.block(body);
          this.scope = merge(before, this.settle());
        }
        return ANY;
      case "While":
        return this.repeat(node, () => (this.block(node.clause), this.leave(), this.block(node.body)));
      case "For":
      case "Select": {
        const values = node.wordlist ? [] : [ANY];
        for (const word of node.wordlist ?? []) expandInto(values, this, word);
        const value = values.length > 0 ? values.reduce(either) : "";
        const name = node.name.text;
        noteNames(this, values, FILE);
        this.assign(name, value, `for ${name}`);
        return this.repeat(node, () => (this.assign(name, value, `for ${name}`), this.block(node.body)));
      }
      case "ArithmeticFor": {
        const text = this.source.slice(node.pos, node.body.pos);
        arithmetic(this, node.initialize, text);
        return this.repeat(node, () => {
          arithmetic(this, node.test, text);
          arithmetic(this, node.update, text);
          return this.block(node.body);
        });
      }
      case "ArithmeticCommand":
        arithmetic(this, node.expression, `((${node.body}))`);
        return "";
      case "TestCommand":
        this.test(node.expression);
        return "";
      case "Function":
        this.define(node);
        return "";
      default:
        throw new Refusal(`syntax that the guard does not know: ${node.type}`);
    }
  }

  private pipeline({ commands, prefixes }: Node<"Pipeline">): string {
    if (commands.length === 1) {
      const output = this.visit(commands[0]!);
      if (prefixes.length > 0) this.settle();
      return output;
    }
    const { scope, stdin, isHeard } = this;
    for (const command of commands) {
      this.isHeard = isHeard || command !== commands.at(-1);
      this.scope = scope;
      this.failed = undefined;
      this.stdin = this.visit(command) || ANY;
    }
    // The last command runs in this shell under zsh and `lastpipe`, and in a subshell otherwise.
    this.scope = merge(scope, this.settle());
    const output = this.stdin;
    this.stdin = stdin;
    return output;
  }

  private andOr({ commands, operators }: Node<"AndOr">): string {
    let output = this.visit(commands[0]!);
    let passed = this.scope;
    let failed = this.failed ?? passed;
    for (let i = 1; i < commands.length; i++) {
      const isAnd = operators[i - 1] === "&&";
      this.scope = isAnd ? passed : failed;
      this.failed = undefined;
      output = this.both(output, this.visit(commands[i]!));
      const after: Scope = this.failed ?? this.scope;
      const leaves = !isAnd && exits(commands[i]!);
      failed = isAnd ? merge(failed, after) : leaves ? passed : after;
      if (!leaves) passed = isAnd ? this.scope : merge(passed, this.scope);
    }
    this.scope = passed;
    this.failed = failed === passed ? undefined : failed;
    return output;
  }

  private branches(tests: readonly Node<"If" | "Elif">[], otherwise: Node<"CompoundList"> | undefined): void {
    const ends: Scope[] = [];
    for (const { clause, then } of tests) {
      this.block(clause);
      const failed = this.failed ?? this.scope;
      this.failed = undefined;
      this.block(then);
      ends.push(this.settle());
      this.scope = failed;
    }
    if (otherwise) this.block(otherwise);
    this.scope = ends.reduce(merge, this.settle());
  }

  /** Visits a loop's body until one more round would teach nothing. Only the last round's parts are kept. */
  private repeat(node: SyntaxNode, round: () => string): string {
    const kept = this.parts.length;
    for (;;) {
      const before = this.scope;
      this.loops++;
      const output = round();
      this.scope = merge(merge(before, this.settle()), this.left ?? before);
      // `break 2` leaves the loop around this one as well.
      if (--this.loops === 0) this.left = undefined;
      if (this.scope === before) return several(output);
      this.parts.length = kept;
      this.spend(node.end - node.pos);
    }
  }

  /** A body is judged once, for any call: with unknown arguments and input, in an unknown directory. */
  private define({ name, body }: Node<"Function">): void {
    const { scope, stdin } = this;
    this.assign(`${name.text}()`, PURE_FUNCTION, name.text);
    const variables = new Map([...forget(this.scope).variables].filter(([key]) => !/^[\d@]/.test(key)));
    const { changes } = this;
    this.defines = true;
    this.scope = { cwd: forget(scope).cwd, variables };
    this.stdin = ANY;
    this.nested(() => this.visit(body));
    const pure = this.changes === changes;
    this.settle();
    this.scope = scope;
    this.stdin = stdin;
    this.assign(`${name.text}()`, pure ? PURE_FUNCTION : IMPURE_FUNCTION, name.text);
  }

  private test(node: TestExpression): void {
    if (node.type === "TestUnary") {
      const operand = expandOne(this, node.operand);
      if (node.operator === "-v" && !/^\w+$/.test(operand)) this.doubt(node.operand.text);
    } else if (node.type === "TestBinary") {
      const compare = /^-(eq|ne|lt|le|gt|ge)$/.test(node.operator) ? arithmeticWord : expandOne;
      compare(this, node.left);
      compare(this, node.right);
    } else if (node.type === "TestLogical") node.operands.forEach((each) => this.test(each));
    else this.nested(() => this.test(node.type === "TestNot" ? node.operand : node.expression));
  }
}

function exits(node: SyntaxNode): boolean {
  if (node.type === "Command") return node.name?.text === "exit";
  const last = node.type === "BraceGroup" ? node.body.commands.at(-1) : undefined;
  return last !== undefined && !last.background && exits(last.command);
}
