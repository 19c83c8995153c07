/** Takes a loop's options out of the text that the user typed. */
import { nearest } from "../util/text.ts";
import { type LoopOptions, NO_OPTIONS, OPTIONS, withOption } from "./options.ts";

export type ParsedOptions =
  | {
    readonly text: string;
    readonly options: LoopOptions;
    readonly flags: readonly string[];
    readonly error?: undefined;
  }
  | { readonly error: string };

/** Real options of other programs that are one slip from ours, and so belong to the objective. */
const FOREIGN = [
  "fork",
  "form",
  "host",
  "post",
  "const",
  "cast",
  "map",
  "may",
  "mac",
  "preview",
  "reporter",
  "reports",
  "resort",
];

/** Fenced blocks, quoted lines and quoted stretches are skipped whole. macOS turns `--` into a dash, and `"` into curly quotes. */
const OPTION = new RegExp(
  [
    /(?<fence>`{3,}|~{3,})[^]*?(?:\k<fence>|$(?![^]))/,
    /^[ \t]*>.*/,
    /(?<![\w"'`])(?:`[^`\n]*`|"[^"\n]*"|“[^“”\n]*”|'[^'\n]*'|‘[^‘’\n]*’)(?!\w)/,
    /(?<=^|\s)(?:--|—|–)(?<name>[a-z][\w-]*)(?==|\s|$)/,
  ].map(({ source }) => source).join("|"),
  "gim",
);

/** A value stands on its option's line. */
const VALUE =
  /(?:=|[^\S\r\n]+(?!--))(?:"((?:\\.|[^"\\\n])*)"|'([^'\n]*)'|[“”]([^“”\n]*)[“”]|‘([^’\n]*)’|([^\s"'“‘]\S*))(?=\s|$)/y;

/** Names that people guess for a limit. Taking one for part of the objective would run the loop without that limit. */
function synonym(name: string): string | undefined {
  const match = /^(?:max[-_]?)?(?:(iter(?:ation)?s?)|(tokens)|(cost|budget)|(time|duration))$/.exec(name);
  return match ? ["max", "tokens", "cost", "for"][match.slice(1).findIndex(Boolean)] : undefined;
}

/** The names of the options in a text, ours or not. */
export function optionNames(input: string): string[] {
  return [...input.matchAll(OPTION)].flatMap(({ groups }) => groups!.name?.toLowerCase() ?? []);
}

function valueOf(found?: RegExpExecArray | null): string {
  return (found?.[1]?.replace(/\\(["\\])/g, "$1") ?? found?.slice(2).find((each) => each !== undefined))?.trim() ?? "";
}

/** The value of `--report`, also in a text whose other options are wrong. */
export function reportIn(input: string): string | undefined {
  const pattern = new RegExp(OPTION);
  let report;
  for (let match = pattern.exec(input); match; match = pattern.exec(input)) {
    const name = match.groups!.name?.toLowerCase() ?? "";
    if (!Object.hasOwn(OPTIONS, name) || !OPTIONS[name]!.expected) continue;
    VALUE.lastIndex = pattern.lastIndex;
    const found = VALUE.exec(input);
    if (found) pattern.lastIndex = VALUE.lastIndex;
    if (name === "report") report = valueOf(found) || undefined;
  }
  return report;
}

/** `flags` are further options without a value, such as `loop`. */
export function parseOptions(input: string, flags: readonly string[] = []): ParsedOptions {
  const known = [...Object.keys(OPTIONS), ...flags];
  const given: string[] = [];
  const kept: string[] = [];
  let options = NO_OPTIONS;
  let at = 0;
  const pattern = new RegExp(OPTION);
  for (let match = pattern.exec(input); match; match = pattern.exec(input)) {
    const name = match.groups!.name?.toLowerCase();
    if (name === undefined) continue;
    if (!known.includes(name)) {
      const meant = FOREIGN.includes(name) || match[0][0] !== "-"
        ? undefined
        : nearest(name, known, 1) ?? synonym(name);
      if (!meant) continue;
      return {
        error:
          `Unknown option --${name}. Did you mean --${meant}? If it is part of the objective, put it in backticks.`,
      };
    }
    kept.push(input.slice(at, match.index));
    at = VALUE.lastIndex = pattern.lastIndex;
    given.push(name);
    const expected = OPTIONS[name]?.expected;
    if (!expected && input[at] === "=") return { error: `--${name} takes no value.` };
    const found = expected ? VALUE.exec(input) : undefined;
    const value = valueOf(found);
    if (expected && value === "") return { error: `--${name} needs a value, on the same line: ${expected}.` };
    if (found) at = pattern.lastIndex = VALUE.lastIndex;
    const next = flags.includes(name) ? options : withOption(options, name, value);
    if (typeof next === "string") return { error: `--${name}: ${next}` };
    options = next;
  }
  // Line breaks stay, so that a fence which follows an option still begins a line.
  const text = [...kept, input.slice(at)].map((each) => each.replace(/^[ \t]+|[ \t]+$/g, "")).filter(Boolean).join(" ");
  return { text: text.replace(/ ?\n ?(?=```|~~~)/g, "\n").trim(), options, flags: given };
}
