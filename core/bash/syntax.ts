/** Shell syntax. The only module that imports `unbash`, and the place for the limits that keep it quick. */
import { parse, type ParsedScript } from "unbash";

export type {
  ArithmeticExpression,
  Assignment,
  Command,
  ParameterExpansionPart,
  ParsedScript,
  Redirection,
  SyntaxNode,
  TestExpression,
  Word,
  WordPart,
} from "unbash";

export const MAX_BYTES = 256 * 1024;
export const MAX_DEPTH = 64;

/** Ends a classification. Thrown and caught inside the classifier only. */
export class Refusal extends Error {}

// deno-lint-ignore no-control-regex
const NOT_TEXT = /[\x00-\x08\x0e-\x1a\x1c-\x1f\uFDD0-\uFDEF]/;

/** Refuses a command line that is too large, or is not text. */
export function admit(command: string): void {
  const mayBeLarge = command.length > MAX_BYTES / 3;
  if (command.length > MAX_BYTES || (mayBeLarge && new TextEncoder().encode(command).length > MAX_BYTES)) {
    throw new Refusal("it is over 256 KB");
  }
  if (NOT_TEXT.test(command)) throw new Refusal("it holds control characters");
}

export function parseScript(source: string): ParsedScript {
  return parse(source);
}

/** The parser returns its errors, and a nested script keeps its own, so every script node comes through here. */
export function sound(script: ParsedScript | undefined): ParsedScript {
  if (script === undefined) throw new Refusal(`it is over ${MAX_DEPTH} levels deep`);
  const error = script.errors?.[0]?.message;
  if (error === undefined) return script;
  throw new Refusal(/nesting|depth/i.test(error) ? `it is over ${MAX_DEPTH} levels deep` : `syntax error: ${error}`);
}
