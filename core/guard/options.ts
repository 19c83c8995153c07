/** Sorts a program's arguments into options and operands, the way its row says. */
import type { Row, Spec, Table } from "./row.ts";
import { ANY, FETCHED, isKnown } from "./unknown.ts";

export interface Option {
  readonly name: string;
  readonly value?: string;
}

export interface Args {
  readonly options: readonly Option[];
  readonly operands: readonly string[];
  /** Some argument cannot be known, and could be any option. */
  readonly wild: boolean;
  /** How many operands came before `--`, if there was one. */
  readonly dashes?: number;
}

/** A row with its lists split, and with what it inherits. */
export interface Program {
  readonly spec: Spec;
  readonly takes: readonly string[];
  readonly attached: readonly string[];
  readonly runs: readonly string[];
  readonly outputs: readonly string[];
  readonly chdir: readonly string[];
  readonly style: Spec["style"];
  readonly reach: Spec["reach"];
  readonly when: readonly (readonly [names: readonly string[], program: Program])[];
  readonly beyond?: Program;
  readonly otherwise?: Program;
  readonly sub?: Lookup;
}

export type Lookup = (name: string) => Program | undefined;

function compile(row: Row, parent?: Program, inherits = true): Program {
  const spec = typeof row === "string" ? { is: row } : row;
  const list = (key: "takes" | "attached" | "runs" | "outputs" | "chdir"): string[] => [
    ...(spec[key]?.split(" ") ?? []),
    ...(parent && inherits ? parent[key] : []),
  ];
  const base: Program = {
    spec,
    takes: [...list("takes"), ...list("outputs"), ...list("chdir")],
    attached: list("attached"),
    runs: list("runs"),
    outputs: list("outputs"),
    chdir: list("chdir"),
    style: spec.style ?? parent?.style,
    reach: spec.reach ?? parent?.reach,
    when: [],
  };
  return {
    ...base,
    when: Object.entries(spec.when ?? {}).map(([names, other]) => [names.split(" "), compile(other, base)]),
    beyond: spec.beyond && compile(spec.beyond, base),
    otherwise: spec.sub && spec.otherwise !== "group" ? compile(spec.otherwise ?? "run", base, !spec.local) : undefined,
    sub: spec.sub && lookup([spec.sub], base),
  };
}

/** Finds rows by name. A row is compiled when it is first used, as most never are. */
export function lookup(tables: readonly Table[], parent?: Program): Lookup {
  const exact = new Map<string, () => Program>();
  const patterns: [RegExp, () => Program][] = [];
  for (const [names, row] of tables.flatMap((table) => Object.entries(table))) {
    let compiled: Program | undefined;
    const get = (): Program => compiled ??= compile(row, parent, !parent?.spec.local);
    for (const name of names.split(" ")) {
      if (name.includes("*")) {
        patterns.push([new RegExp(`^${name.replace(/[.+]/g, "\\$&").replaceAll("*", ".*")}$`), get]);
      } else exact.set(name, get);
    }
  }
  return (name) => (exact.get(name) ?? patterns.find(([pattern]) => pattern.test(name))?.[1])?.();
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
      const takesNext = equals < 0 && (program.takes.includes(name) || abbreviates(name, program.outputs));
      options.push({ name, value: takesNext ? words[++i] : equals < 0 ? undefined : word.slice(equals + 1) });
    } else {
      for (let at = 1; at < word.length; at++) {
        const name = `-${word[at]}`;
        wild ||= word[at]! >= ANY;
        if (program.attached.includes(name)) options.push({ name, value: word.slice(at + 1) });
        else if (program.takes.includes(name)) options.push({ name, value: word.slice(at + 1) || words[++i] });
        else {
          options.push({ name });
          continue;
        }
        break;
      }
    }
  }
  return { options, operands, wild };
}

/** GNU programs and git take any unambiguous start of a long option for the whole. */
function abbreviates(name: string, names: readonly string[]): boolean {
  return name[1] === "-" && names.some((full) => full.startsWith(name) && full[name.length] !== "-");
}

/** The options given that are among `names`, or abbreviate one. */
export function among(args: Args, names: readonly string[]): Option[] {
  return args.options.filter(({ name }) => names.includes(name) || abbreviates(name, names));
}

/** The values given to the options `names`. */
export function valuesOf(args: Args, names: readonly string[]): string[] {
  return among(args, names).map(({ value }) => value ?? "");
}

/** Whether one of `names` was given in full, and not taken back by its `--no-` form. */
export function hasExactly(args: Args, names: readonly string[]): boolean {
  return args.options.some(({ name }) => names.includes(name)) &&
    !args.options.some(({ name, value }) =>
      (name.startsWith("--no-") && names.includes(`--${name.slice(5)}`)) ||
      (names.includes(name) && (value === "false" || value === "none"))
    );
}
