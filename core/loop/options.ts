/** A loop's options, read out of the text that the user typed. */
import { nearest } from "../util/text.ts";

/** A loop's limits and the user's own checks. Times are in milliseconds. */
export type LoopOptions = {
  readonly checks: readonly string[];
  /** Those of the checks that came from a file, and so must pass the guard. */
  readonly fromFile?: readonly string[];
  readonly max?: number;
  readonly checkTimeout?: number;
  readonly time?: number;
  readonly tokens?: number;
  readonly cost?: number;
  readonly fresh?: boolean;
};

export type ParsedOptions =
  | {
    readonly text: string;
    readonly options: LoopOptions;
    readonly flags: readonly string[];
    readonly error?: undefined;
  }
  | { readonly error: string };

export const NO_OPTIONS: LoopOptions = { checks: [] };
export const DEFAULT_MAX = 5;
export const HARD_MAX = 25;
export const DEFAULT_CHECK_TIMEOUT = 10 * 60_000;

const MILLISECONDS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** Timers overflow after 24 days. */
const LONGEST = 20 * 24 * 3_600_000;

function duration(text: string): number {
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

type Limit = "max" | "checkTimeout" | "time" | "tokens" | "cost";

const LIMITS: Readonly<Record<string, { key: Limit; read(text: string): number; expected: string }>> = {
  max: {
    key: "max",
    read: (text) => /^\d+$/.test(text) ? Number(text) : NaN,
    expected: "a whole number from 1, such as 5",
  },
  "check-timeout": { key: "checkTimeout", read: duration, expected: "a time with its unit, such as 90s or 10m" },
  for: { key: "time", read: duration, expected: "a time with its unit, such as 30m or 1h30m" },
  tokens: { key: "tokens", read: amount, expected: "a count, such as 500k or 2m" },
  cost: {
    key: "cost",
    read: (text) => Number(/^\$?(\d+(?:\.\d+)?|\.\d+)$/.exec(text)?.[1]),
    expected: "dollars, such as 2.50",
  },
};

export const LIMIT_NAMES: readonly string[] = Object.keys(LIMITS);

/** Real options of other programs that are one slip from ours, and so belong to the objective. */
const FOREIGN = ["fork", "form", "host", "post", "const", "cast", "map", "may", "mac"];

/** Quoted stretches of the objective are skipped whole. macOS turns `--` into a dash, and `"` into curly quotes. */
const OPTION = /(?<![\w"`])(?:`[^`\n]*`|"[^"\n]*")(?!\w)|(?<=^|\s)(?:--|—|–)([a-z][\w-]*)(?==|\s|$)/gi;
const VALUE = /(?:=|\s+(?!--))(?:"((?:\\.|[^"\\])*)"|'([^']*)'|[“”]([^“”]*)[“”]|‘([^’]*)’|([^\s"'“‘]\S*))(?=\s|$)/sy;

/** Sets one limit from its text, or says what is wrong with it. */
export function withLimit(options: LoopOptions, name: string, text: string): LoopOptions | string {
  const { key, read, expected } = LIMITS[name]!;
  const value = text.length > 30 ? NaN : read(text);
  return value > 0 ? { ...options, [key]: value } : `expected ${expected}, found "${text.slice(0, 40)}".`;
}

/** Takes the options out of `input`. `flags` are further options without a value, such as `loop`. */
export function parseOptions(input: string, flags: readonly string[] = []): ParsedOptions {
  const known = [...LIMIT_NAMES, "check", "fresh", ...flags];
  const given: string[] = [];
  const kept: string[] = [];
  let options = NO_OPTIONS;
  let at = 0;
  const pattern = new RegExp(OPTION);
  for (let match = pattern.exec(input); match; match = pattern.exec(input)) {
    const name = match[1]?.toLowerCase();
    if (name === undefined) continue;
    if (!known.includes(name)) {
      const meant = FOREIGN.includes(name) || match[0][0] !== "-"
        ? undefined
        : nearest(name, known, 1) ?? synonym(name);
      if (meant) {
        return {
          error:
            `Unknown option --${name}. Did you mean --${meant}? If it is part of the objective, put it in backticks.`,
        };
      }
      continue;
    }
    kept.push(input.slice(at, match.index));
    at = pattern.lastIndex;
    given.push(name);
    if (name === "fresh" || flags.includes(name)) {
      if (input[at] === "=") return { error: `--${name} takes no value.` };
      if (name === "fresh") options = { ...options, fresh: true };
      continue;
    }
    VALUE.lastIndex = at;
    const found = VALUE.exec(input);
    const value = (found?.[1]?.replace(/\\(["\\])/g, "$1") ?? found?.slice(2).find((each) => each !== undefined))
      ?.trim();
    if (!found || !value) {
      return {
        error: `--${name} needs a value${
          name === "check" ? ': a command in matching quotes, such as --check "npm test"' : ""
        }.`,
      };
    }
    at = pattern.lastIndex = VALUE.lastIndex;
    const next = name === "check"
      ? { ...options, checks: [...options.checks, value] }
      : withLimit(options, name, value);
    if (typeof next === "string") return { error: `--${name}: ${next}` };
    options = next;
  }
  const text = [...kept, input.slice(at)].map((each) => each.trim()).filter(Boolean).join(" ");
  return { text, options, flags: given };
}

/** Names that people guess for a limit. Taking one for part of the objective would run the loop without that limit. */
function synonym(name: string): string | undefined {
  const match = /^(?:max[-_]?)?(?:(iter(?:ation)?s?)|(tokens)|(cost|budget)|(time|duration))$/.exec(name);
  return match ? ["max", "tokens", "cost", "for"][match.slice(1).findIndex(Boolean)] : undefined;
}

/** `later` over `earlier`. Checks are only ever added. */
export function mergeOptions(earlier: LoopOptions, later: LoopOptions): LoopOptions {
  const typed = later.checks.filter((check) => !later.fromFile?.includes(check));
  const fromFile = [...earlier.fromFile ?? [], ...later.fromFile ?? []].filter((check) => !typed.includes(check));
  const checks = [...new Set([...earlier.checks, ...later.checks])];
  return { ...earlier, ...later, checks, fromFile: fromFile.length > 0 ? fromFile : undefined };
}

export function formatTime(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  const parts = [[Math.floor(seconds / 3600), "h"], [Math.floor(seconds / 60) % 60, "m"], [seconds % 60, "s"]] as const;
  return parts.filter(([count]) => count > 0).map((part) => part.join("")).join("") || "0s";
}

export function formatTokens(count: number): string {
  return count < 1000 ? String(count) : count < 1e6 ? `${+(count / 1e3).toFixed(1)}k` : `${+(count / 1e6).toFixed(2)}m`;
}

export function formatCost(dollars: number): string {
  return `$${dollars.toFixed(dollars > 0 && dollars < 0.01 ? 4 : 2)}`;
}
