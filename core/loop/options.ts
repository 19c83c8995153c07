/** A loop's options, and the reading of each one's value. */
import { formatTime } from "../util/format.ts";

/** The number that a loop aims at: the last one that a command prints. */
export type Aim = { readonly command: string; readonly direction: "minimize" | "maximize" };

/** A loop's limits, the user's own checks, and their say over its proofs. Times are in milliseconds. */
export type LoopOptions = {
  readonly checks: readonly string[];
  /** Those of the commands that came from a file, and so must pass the guard. */
  readonly fromFile?: readonly string[];
  /** The checks of the project's config. Each run takes them anew. */
  readonly projectChecks?: readonly string[];
  readonly max?: number;
  readonly checkTimeout?: number;
  readonly time?: number;
  readonly tokens?: number;
  readonly cost?: number;
  readonly fresh?: boolean;
  readonly mayChange?: readonly string[];
  readonly keepGreen?: boolean;
  readonly repeat?: number;
  readonly review?: boolean;
  readonly aim?: Aim;
  /** The file to which the report is written as JSON. */
  readonly report?: string;
};

export const NO_OPTIONS: LoopOptions = { checks: [] };
export const DEFAULT_CHECK_TIMEOUT = 10 * 60_000;

const MILLISECONDS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** Timers overflow after 24 days. */
const LONGEST = 20 * 24 * 3_600_000;

export function duration(text: string): number {
  const short = text.toLowerCase().replace(/(?<=\d)(?:(s)ec(?:ond)?|(m)in(?:ute)?|(h)(?:ou)?r)s?/g, "$1$2$3");
  const parts = [...short.matchAll(/(\d+(?:\.\d+)?)(ms|s|m|h)/g)];
  const total = parts.reduce((sum, [, count, unit]) => sum + Number(count) * MILLISECONDS[unit!]!, 0);
  return parts.map(([part]) => part).join("") === short && total <= LONGEST ? total : NaN;
}

function amount(text: string): number {
  const match = /^(\d+(?:\.\d+)?|\d{1,3}(?:[,_]\d{3})+)([km]?)$/i.exec(text);
  if (!match) return NaN;
  const value = Number(match[1]!.replace(/[,_]/g, "")) * (match[2] ? (match[2].toLowerCase() === "k" ? 1e3 : 1e6) : 1);
  return match[2] || Number.isInteger(value) ? Math.round(value) : NaN;
}

function whole(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : NaN;
}

function dollars(text: string): number {
  return Number(/^\$?(\d+(?:\.\d+)?|\.\d+)$/.exec(text)?.[1]);
}

interface Option {
  /** What its value must be. A switch has none. */
  readonly expected?: string;
  readonly repeats?: true;
  /** The options with this one set, or undefined if the value is bad. */
  set(options: LoopOptions, text: string): LoopOptions | undefined;
  /** Its value as a blueprint file has it. */
  get(options: LoopOptions): unknown;
}

function limit(
  key: "max" | "checkTimeout" | "time" | "tokens" | "cost" | "repeat",
  read: (text: string) => number,
  expected: string,
): Option {
  return {
    expected,
    set: (options, text) => text.length <= 30 && read(text) > 0 ? { ...options, [key]: read(text) } : undefined,
    get: ({ [key]: value }) =>
      value === undefined || read !== duration ? value : value % 1000 ? `${value}ms` : formatTime(value),
  };
}

function toggle(key: "fresh" | "keepGreen" | "review"): Option {
  return { set: (options) => ({ ...options, [key]: true }), get: (options) => options[key] };
}

function list(key: "checks" | "mayChange", expected: string): Option {
  return {
    expected,
    repeats: true,
    set: (options, text) => ({ ...options, [key]: [...options[key] ?? [], text] }),
    get: (options) => options[key],
  };
}

function aim(direction: Aim["direction"]): Option {
  return {
    expected: "one command that prints a number, in matching quotes",
    set: (options, command) => options.aim ? undefined : { ...options, aim: { command, direction } },
    get: ({ aim }) => aim?.direction === direction ? aim.command : undefined,
  };
}

export const OPTIONS: Readonly<Record<string, Option>> = {
  check: list("checks", 'a command in matching quotes, such as --check "npm test"'),
  max: limit("max", whole, "a whole number from 1, such as 5"),
  for: limit("time", duration, "a time with its unit, such as 30m or 1h30m"),
  tokens: limit("tokens", amount, "a count, such as 500k or 2m"),
  cost: limit("cost", dollars, "dollars, such as 2.50"),
  "check-timeout": limit("checkTimeout", duration, "a time with its unit, such as 90s or 10m"),
  fresh: toggle("fresh"),
  "may-change": list("mayChange", "a path or a glob, such as test/api.test.js"),
  "keep-green": toggle("keepGreen"),
  repeat: limit("repeat", (text) => whole(text) > 100 ? NaN : whole(text), "a whole number from 1 to 100"),
  review: toggle("review"),
  minimize: aim("minimize"),
  maximize: aim("maximize"),
  report: { expected: "a file's path", set: (options, report) => ({ ...options, report }), get: () => undefined },
};

/** Sets the option of this name, such as `repeat`, from its text. Returns the new options, or what is wrong with the text. */
export function withOption(options: LoopOptions, name: string, text: string): LoopOptions | string {
  const { set, expected } = OPTIONS[name]!;
  return set(options, text) ?? `expected ${expected}, found "${text.slice(0, 40)}".`;
}

/** The commands that the options name. */
export function commandsOf({ checks, projectChecks = [], aim }: LoopOptions): string[] {
  return [...checks, ...projectChecks, ...aim ? [aim.command] : []];
}

/** `later` over `earlier`. Checks, and tests that may change, are only ever added. */
export function mergeOptions(earlier: LoopOptions, later: LoopOptions): LoopOptions {
  const typed = commandsOf(later).filter((command) => !later.fromFile?.includes(command));
  const both = (
    key: "fromFile" | "checks" | "mayChange",
  ): string[] => [...new Set([...earlier[key] ?? [], ...later[key] ?? []])];
  const ifAny = (all: string[]): string[] | undefined => all.length > 0 ? all : undefined;
  const fromFile = ifAny(both("fromFile").filter((command) => !typed.includes(command)));
  return { ...earlier, ...later, checks: both("checks"), mayChange: ifAny(both("mayChange")), fromFile };
}

/** The options that a blueprint file can hold: each one's key there, its name, and how it is read. */
export const FILE_OPTIONS: readonly (readonly [key: string, name: string, option: Option])[] = Object.entries(OPTIONS)
  .filter(([name]) => name !== "report").map(([name, option]) => [name === "check" ? "checks" : name, name, option]);
