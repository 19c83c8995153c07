/** Changes to a plan's steps that leave every other character of its text as it was. */
import { type Row, rowsOf } from "./lexer.ts";
import { isHeading, partsOf } from "./rows.ts";
import { NUMBERED, type Section, sectionsOf } from "./sections.ts";
import { isTicked, type Step, stepsOf } from "./steps.ts";
import type { StepName } from "./types.ts";

/** `lines` has an entry for each row, with its line break. */
type Draft = { lines: string[]; rows: readonly Row[]; sections: readonly Section[]; steps: readonly Step[] };

function edit(markdown: string, change: (draft: Draft) => void): string {
  const bom = markdown.startsWith("\ufeff") ? "\ufeff" : "";
  const lines = markdown.slice(bom.length).split(/(?<=\n|\r(?!\n))/);
  const rows = rowsOf(markdown);
  const sections = sectionsOf(rows);
  change({ lines, rows, sections, steps: stepsOf(rows, sections) });
  return bom + lines.join("");
}

function setBox(lines: string[], { at, box }: Step, ticked: boolean): void {
  if (isTicked(box) !== ticked) lines[at] = lines[at]!.replace(`[${box}]`, ticked ? "[x]" : "[ ]");
}

/** Ticks these steps, or takes their ticks away. One that is not there, or has no checkbox, is passed over. */
export function withTicks(markdown: string, names: readonly StepName[], undone = false): string {
  const wanted = new Set(names.map(({ text, occurrence }) => `${occurrence} ${text}`));
  const counts = new Map<string, number>();
  return edit(markdown, ({ lines, steps }) => {
    for (const step of steps) {
      counts.set(step.text, (counts.get(step.text) ?? 0) + 1);
      if (step.box && wanted.has(`${counts.get(step.text)} ${step.text}`)) setBox(lines, step, !undone);
    }
  });
}

/** Gives each step a checkbox, ticked if its number is given and not otherwise. */
export function asChecklist(markdown: string, ticked: readonly number[]): string {
  const done = new Set(ticked);
  return edit(markdown, ({ lines, rows, steps }) =>
    steps.forEach((step, i) => {
      if (step.box) return setBox(lines, step, done.has(i + 1));
      const { lead } = partsOf(rows[step.at]!);
      lines[step.at] = lines[step.at]!.replace(lead, `$&[${done.has(i + 1) ? "x" : " "}] `);
    }));
}

function renumberItems({ lines, rows, sections, steps }: Draft): void {
  const listOf = (at: number): string => `${sections[at]!.at} ${rows[at]!.parent}`;
  const counts = new Map(steps.map(({ at }) => [listOf(at), 0]));
  let last = 0;
  rows.forEach((row, at) => {
    const old = row.role === "item" ? /^[\s>]*(\d+)/.exec(row.text)?.[1] : undefined;
    const count = counts.get(listOf(at));
    if (old === undefined || count === undefined) return;
    // A list that does not start again from 1 goes on from the list under the heading before.
    const isTop = row.parent === undefined;
    const number = (count === 0 && isTop && old !== "1" ? last : count) + 1;
    counts.set(listOf(at), number);
    if (isTop) last = number;
    lines[at] = lines[at]!.replace(old, String(number));
    // What belongs to an item is indented as far as its text, which moves between 9 and 10.
    const shift = String(number).length - old.length;
    for (let i = at + 1; i < row.end!; i++) {
      lines[i] = lines[i]!.replace(/^ +(?=\S)/, (margin) => " ".repeat(Math.max(0, margin.length + shift)));
    }
  });
}

function renumberHeadings({ lines, rows, steps }: Draft): void {
  const headings = steps.filter(({ at }) => isHeading(rows[at]!));
  const found = headings.map(({ at }) => NUMBERED.exec(partsOf(rows[at]!).body));
  // "Step 2.1" and "Step 3b" follow a scheme of the author's.
  if (found.some((match) => !match || /^([.-]\d|[a-z])/i.test(match[3]!))) return;
  const first = found[0]?.[2] === "0" ? 0 : 1;
  headings.forEach(({ at }, i) => {
    const [, word, number] = found[i]!;
    lines[at] = lines[at]!.replace(word! + number, () => word! + (first + i));
  });
}

/** Numbers the steps in order again, after some were added, moved or removed. */
export function renumber(markdown: string): string {
  return edit(markdown, (draft) => {
    renumberItems(draft);
    renumberHeadings(draft);
  });
}

/** Removes step `n`, counted from 1, with all that lies under it. */
export function withoutStep(markdown: string, n: number): string {
  const without = edit(markdown, ({ lines, rows, steps }) => {
    const at = steps[n - 1]?.at;
    if (at === undefined) return;
    const row = rows[at]!;
    let end = row.end ?? at + 1;
    if (isHeading(row)) { while (end < rows.length && !(rows[end]!.level! <= row.level!)) end++; }
    // Two empty lines would be left where a step stood between two.
    else if (rows[at - 1]?.text === "" && rows[end]?.text === "") end++;
    lines.splice(at, end - at);
  });
  return without === markdown ? markdown : renumber(without);
}
