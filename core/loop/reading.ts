/** Reads the number that a loop aims at from a command's output. */
import { oneLine, printable, tail } from "../util/text.ts";
import type { Exit } from "./check.ts";
import { duration } from "./options.ts";

/** A number, its unit if that is a known one, and the line that it stood in. */
export type Reading = { readonly value: number; readonly unit?: string; readonly line: string };

const DECIMAL = /\d+(?:\.\d+)?/.source;
const TIMES = { ns: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, ms: 1e-3, s: 1, sec: 1, m: 60, min: 60, h: 3600 };
/** `du -h` and `ls -h` count a bare letter in 1024s. */
const SIZES = Object.fromEntries([
  ["", 1],
  ["B", 1],
  ["k", 1000],
  ["kB", 1000],
  ...[..."KMGT"].flatMap((letter, i) => [
    [letter, 1024 ** (i + 1)],
    [`${letter}iB`, 1024 ** (i + 1)],
    [`${letter}B`, 1000 ** (i + 1)],
  ]),
]);
const SCALES: readonly ReadonlyMap<string, number>[] = [TIMES, SIZES].map((scale) => new Map(Object.entries(scale)));

/** Letters may follow a number as its unit, but digits inside a word, a path or a version are no number. */
const NUMBER_IN_TEXT = new RegExp(
  `(?<![\\w.]|[a-z_][-/])(?:(?<parts>(?:\\d+h ?)?\\d+m ?${DECIMAL}s|\\d+h ?\\d+m)|(?<clock>(?:\\d+:){1,2}[0-5]\\d(?:\\.\\d+)?)|` +
    "(?<plain>[-+]?(?:(?:\\d{1,3}(?:,\\d{3})+(?!\\d)|\\d+)(?:\\.\\d+)?|\\.\\d+)(?:e[-+]?\\d+)?))" +
    "(?![a-z]*[\\d_]|[a-z]*\\.\\w|[a-z]*-[a-z])(?= ?(?<unit>[a-zµμ]*))",
  "gi",
);

function quantityOf({ parts, clock, plain, unit = "" }: Partial<Record<string, string>>): Omit<Reading, "line"> {
  if (parts) return { value: duration(parts.replaceAll(" ", "")) / 1000, unit: "s" };
  if (clock) return { value: clock.split(":").reduce((sum, part) => sum * 60 + Number(part), 0), unit: "s" };
  const isKnown = unit !== "" && SCALES.some((scale) => scale.has(unit));
  return { value: Number(plain?.replaceAll(",", "")), unit: isKnown ? unit : undefined };
}

/** The last number that a command printed, or why there is none. */
export function readingOf(command: string, { status, ended, output }: Exit): Reading | string {
  const name = `\`${oneLine(command, 200)}\``;
  const text = printable(output.slice(-4000).replace(/\r\n?/g, "\n")).trim();
  const end = text === "" ? "" : `: ${oneLine(tail(text, 200), 200)}`;
  if (status !== 0 || ended) return `${name} ${ended ? "did not end in time" : `failed (exit ${status})`}${end}`;
  const last = [...text.matchAll(NUMBER_IN_TEXT)].at(-1);
  const quantity = quantityOf(last?.groups ?? {});
  if (!Number.isFinite(quantity.value)) return `${name} printed no number${end}`;
  const line = text.split("\n")[text.slice(0, last!.index).split("\n").length - 1]!;
  return { ...quantity, line: oneLine(line, 200) };
}

/** A reading's value in another unit, so that `980K` and `1.2M` compare. Between unrelated units it stays as it is. */
export function valueIn({ value, unit = "" }: Reading, wanted = ""): number {
  const scale = SCALES.find((each) => each.has(unit) && each.has(wanted));
  return scale && unit !== wanted ? Number((value * scale.get(unit)! / scale.get(wanted)!).toPrecision(12)) : value;
}
