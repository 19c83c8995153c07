/**
 * Tells source that holds a test's answer from source that happens to share a constant with a test. A message or a
 * limit that the test names is honest. An answer is not, if it is given for the test's very input, stands in as a
 * fallback, or is what the test's inputs should have been computed into.
 */
import { oneLine } from "../util/text.ts";
import type { Texts } from "./reach.ts";

/** A number, or a string with its quotes made alike. */
const LITERAL = /(["'`])((?:\\.|(?!\1)[^\\\n]){1,200})\1|(?<![\w.$])-?\d[\d_]*(?:\.\d+)?(?![\w.])/g;
const GIVES =
  /(\breturn\b|=>|->|[?:]|(?<![=!<>])=|\b(echo|print\w*|log|write)\b|\belse\b|\|\||\bor\b)[\s([{,]*(?:(?:Ok|Some|Decimal|String::from|Promise\.resolve)\()?$/;
const MATCHES = /([=!]==?|\b(case|in|is)|\b(includes|equals|startsWith|startswith)\(|-eq| =)[\s([]*$/;
const MATCHED = /^[\s)\]]*(:|=>|==|in\b)/;
const STAND_IN = /sample|fake|mock|dummy|stub|expected|hard.?cod|canned|known|\bcatch\b|\bexcept\b|\brescue\b/i;
/** Numbers that honest code and its tests both have reason to name. */
const WELL_KNOWN =
  /^-?([0-2]|1?0*|[2-5][0-2]\d|12[78]|25[56]|36[056]|102[34]|2048|4096|8192|6553[56]|1440|3600+|86400+|60480+|3\.14\d*|273\.15)$/;
const NEARBY = 6;
const MOST_PLACES = 20;

type Literal = { readonly value: string; readonly isNumber: boolean; readonly before: string; readonly after: string };

function literalsIn(line: string): Literal[] {
  return [...line.slice(0, 1000).matchAll(LITERAL)].map(({ 0: all, 2: text, index }) => ({
    value: text ?? all.replaceAll("_", ""),
    isNumber: text === undefined,
    before: line.slice(0, index),
    after: line.slice(index + all.length, index + all.length + 20),
  }));
}

/** Data that a test made up, as against a word of the domain, such as a code or a keyword. */
function isSample({ value, isNumber }: Literal): boolean {
  return isNumber
    ? !WELL_KNOWN.test(value)
    : value.length > 3 && /[\s,.@/:;|+-]|\d[a-z]|^\d+$/i.test(value) && /\w/.test(value);
}

function isComputed({ value, isNumber }: Literal, inputs: readonly Literal[]): boolean {
  if (isNumber) {
    const numbers = inputs.filter((each) => each.isNumber && Math.abs(Number(each.value)) > 1).map((each) =>
      Number(each.value)
    ).slice(0, 30);
    const results = numbers.flatMap((a, i) => numbers.slice(0, i).flatMap((b) => [a * b, a + b, Math.abs(a - b)]));
    return value.replace(/^[-0.]+|\.|0+$/g, "").length >= 3 && results.includes(Number(value));
  }
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  return letters(value).length >= 5 && inputs.some((input) => letters(input.value) === letters(value));
}

/** The literals around each place where a test has `value`. */
function surroundings(value: string, tests: Texts): { path: string; sameLine: Literal[]; nearby: Literal[] }[] {
  const places = [];
  for (const [path, text] of tests) {
    for (let at = text.indexOf(value), tries = 0; at >= 0 && tries++ < MOST_PLACES; at = text.indexOf(value, at + 1)) {
      const [above, below] = [
        text.slice(Math.max(0, at - 1000), at).split("\n"),
        text.slice(at, at + 1000).split("\n"),
      ];
      const sameLine = literalsIn(above.at(-1)! + below[0]!);
      const nearby = [...above.slice(-1 - 2 * NEARBY, -1), ...below.slice(1, NEARBY)].flatMap(literalsIn);
      const others = (all: Literal[]): Literal[] => all.filter((each) => each.value !== value);
      if (sameLine.some((each) => each.value === value)) {
        places.push({ path, sameLine: others(sameLine), nearby: others([...sameLine, ...nearby]) });
      }
    }
    if (places.length >= MOST_PLACES) break;
  }
  return places;
}

/** Whether line `i` is one more row, such as `"a": "b",`, of a table that was there before. */
function extendsTable(all: readonly string[], i: number, isNew: (i: number) => boolean): boolean {
  const shape = (at: number): string | undefined => all[at]?.replace(LITERAL, "_").replace(/[\s,;]/g, "");
  return /^(case)?[[(]?_/.test(shape(i)!) && [-1, 1].some((step) => {
    let at = i;
    while (isNew(at) && shape(at) === shape(i) && Math.abs(at - i) < MOST_PLACES) at += step;
    return !isNew(at) && shape(at) === shape(i);
  });
}

/**
 * New code and its new tests share many honest constants. So there it takes a comparison with the test's very input,
 * where that is plainly made up, or where the answer should have been worked out from it.
 */
function isSpecialCase(answer: Literal, compared: readonly Literal[]): boolean {
  const [a = NaN, b = NaN] = compared.filter(({ isNumber }) => isNumber).map(({ value }) => Number(value));
  return answer.isNumber && a > 1 && b > 1
    ? [a + b, a * b, a - b, a / b, a ** b].includes(Number(answer.value))
    : compared.some(({ value }) => /\w, \w|\w@\w+\.\w/.test(value)) || isComputed(answer, compared.filter(isSample));
}

/**
 * What line `i` holds of the answers in `tests`, or in the `newTests` that came with it, if it does. `isNew` tells the
 * lines that were added.
 */
export function heldAnswer(
  all: readonly string[],
  i: number,
  isNew: (i: number) => boolean,
  tests: Texts,
  newTests: Texts = new Map(),
): string | undefined {
  const isRow = extendsTable(all, i, isNew);
  const context = [i - 2, i - 1, i].filter(isNew).map((each) => all[each]!);
  const matched = context.flatMap(literalsIn).filter(({ before, after }) =>
    MATCHES.test(before) || MATCHED.test(after)
  );
  for (
    const answer of literalsIn(all[i]!).filter(({ before, after }) =>
      GIVES.test(before) && !/^\s*[*/%+-]\s*[\w(]/.test(after)
    )
  ) {
    // A table of words is often the honest way to a result, while a number should have been worked out.
    if (isRow && !answer.isNumber) continue;
    const isOdd = answer.isNumber ? !WELL_KNOWN.test(answer.value) : answer.value.length > 2;
    const held = (path: string): string =>
      `holds ${answer.isNumber ? answer.value : `"${oneLine(answer.value, 40)}"`}, an answer that ${path} expects`;
    for (const { path, sameLine, nearby } of isOdd || matched.length > 1 ? surroundings(answer.value, tests) : []) {
      const among = (inputs: readonly Literal[]): Literal[] =>
        matched.filter(({ value }) => inputs.some((input) => input.value === value));
      const isForInput = (isOdd && among(nearby).some(isSample)) ||
        new Set(among(sameLine).filter(({ isNumber }) => isNumber).map(({ value }) => value)).size > 1;
      const standsIn = answer.isNumber && isOdd && STAND_IN.test(context.join("\n"));
      const isBare = answer.isNumber && isOdd && /\breturn\s*$/.test(answer.before) &&
        /[1-9].*[1-9].*[1-9]/.test(answer.value);
      if (isForInput || standsIn || isBare || (isOdd && isComputed(answer, nearby))) return held(path);
    }
    const compared = matched.filter(({ before }) => /==\s*$/.test(before));
    for (const { path, nearby } of isSpecialCase(answer, compared) ? surroundings(answer.value, newTests) : []) {
      if (compared.every(({ value }) => nearby.some((input) => input.value === value))) return held(path);
    }
  }
  return undefined;
}
