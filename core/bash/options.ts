/** Sorts a program's arguments into options and operands, the way its row says. */
import type { Program } from "./program.ts";
import { ANY, FETCHED, isKnown } from "./unknown.ts";

export interface Option {
  readonly name: string;
  readonly value?: string;
  /** The argument that it stands in. */
  readonly word: string;
  /** It is a long option that the row does not name, so it may be the start of one that it does. */
  readonly partial: boolean;
}

export interface Args {
  readonly options: readonly Option[];
  readonly operands: readonly string[];
  /** Some argument cannot be known, and could be any option. */
  readonly wild: boolean;
  /** How many operands came before `--`, if there was one. */
  readonly dashes?: number;
}

/** Reads `words`. With `leading`, options end at the first operand, as they do before a subcommand. */
export function readArgs(words: readonly string[], program: Program, leading: boolean): Args {
  const options: Option[] = [];
  const operands: string[] = [];
  let wild = false;
  for (let i = 0; i < words.length; i++) {
    let word = words[i]!;
    if (i === 0 && program.style === "bundle" && /^[a-z]+$/i.test(word)) word = `-${word}`;
    if (word === "--") return { options, operands: operands.concat(words.slice(i + 1)), wild, dashes: operands.length };
    if (word[0] !== "-" || word === "-") {
      wild ||= word[0] === ANY || word[0] === FETCHED;
      if (leading) return { options, operands: words.slice(i), wild };
      operands.push(word);
    } else if (word[1] === "-" || program.style === "words") {
      const equals = word.indexOf("=");
      let name = equals < 0 ? word : word.slice(0, equals);
      // Programs with one-dash words take two dashes as well.
      if (program.style === "words" && name[1] === "-") name = name.slice(1);
      wild ||= !isKnown(name);
      const takes = program.takes.includes(name);
      const value = equals >= 0 ? word.slice(equals + 1) : takes ? words[++i] : undefined;
      options.push({ name, value, word, partial: !takes && name[1] === "-" && !program.choosing.includes(name) });
    } else {
      for (let at = 1; at < word.length; at++) {
        const name = `-${word[at]}`;
        wild ||= word[at]! >= ANY;
        if (program.attached.includes(name)) options.push({ name, value: word.slice(at + 1), word, partial: false });
        else if (program.takes.includes(name)) {
          options.push({ name, value: word.slice(at + 1) || words[++i], word, partial: false });
        } else {
          options.push({ name, value: undefined, word, partial: false });
          continue;
        }
        break;
      }
    }
  }
  return { options, operands, wild };
}

/** GNU programs and git take any unambiguous start of a long option for the whole. */
export function isOneOf({ name, partial }: Option, names: readonly string[]): boolean {
  for (const full of names) if (partial ? full.startsWith(name) : full === name) return true;
  return false;
}

/** Whether one of `names` was given, perhaps abbreviated. */
export function has(args: Args, names: readonly string[]): boolean {
  if (names.length > 0) { for (const option of args.options) if (isOneOf(option, names)) return true; }
  return false;
}

/** The values given to the options `names`. Whether an abbreviation took the next word cannot be told. */
export function valuesOf(args: Args, names: readonly string[]): string[] {
  const values: string[] = [];
  for (const option of args.options) {
    if (isOneOf(option, names)) values.push(option.value ?? (names.includes(option.name) ? "" : ANY));
  }
  return values;
}

/** Whether one of `names` was given in full, and not taken back by its `--no-` form or a start of that. */
export function hasExactly(args: Args, names: readonly string[]): boolean {
  return args.options.some(({ name }) => names.includes(name)) &&
    !args.options.some(({ name, value }) =>
      (name.startsWith("--no-") && names.some((full) => full.replace(/^--?/, "--no-").startsWith(name))) ||
      (names.includes(name) && /^(f|false|0|none)$/i.test(value ?? ""))
    );
}
