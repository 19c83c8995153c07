/** Where a plan's steps are. */
import { unescapeLine } from "./escapes.ts";
import type { Row } from "./lexer.ts";
import { headingText, isHeading, isProse, ownText, partsOf } from "./rows.ts";
import { namesStep, NUMBERED, type Section } from "./sections.ts";

export type Step = { readonly at: number; readonly text: string; readonly box?: string };

export function isTicked(box: string | undefined): boolean {
  return /[xX✓✔✅]/.test(box ?? "");
}

/** A heading's number is left out, as a list item's is, so that renumbering changes no step. */
function textOf(rows: readonly Row[], at: number): string {
  if (!isHeading(rows[at]!)) return ownText(rows, at);
  const heading = headingText(rows[at]!).replace(/^\*\*([^*]+)\*\*:?$/, "$1");
  return unescapeLine(heading.replace(NUMBERED, "") || heading);
}

/** The rows of the steps of a plan without checkboxes: the first kind of evidence that there is, from the plainest. */
function unboxed(rows: readonly Row[], sections: readonly Section[]): number[] {
  const all = [...rows.keys()].filter((at) => rows[at]!.parent === undefined);
  const items = all.filter((at) => rows[at]!.role === "item" && partsOf(rows[at]!).body.trim() !== "");
  const numberOf = (at: number): number => parseInt(partsOf(rows[at]!).lead);
  const numbered = items.filter((at) => numberOf(at) >= 0);
  const under = (among: number[], meaning: string | undefined, inherited?: boolean): number[] =>
    among.filter((at) => sections[at]!.meaning === meaning && (inherited || !sections[at]!.inherited));
  const direct = (among: number[]): number[] => under(among, "steps").filter((at) => !sections[at]!.inStep);

  const headings = all.filter((at) => isHeading(rows[at]!) && NUMBERED.test(sections[at]!.name));
  const isApart = (at: number): boolean =>
    sections[at]!.inherited === true && /tests|risks|aside/.test(sections[at]!.meaning ?? "");
  /** Of "Phase 1" and the "Step 1.1" under it, the level that has more. One heading alone is a title. */
  const series = (among: number[]): number[] => {
    const levels = [1, 2, 3, 4, 5, 6, 7].map((level) => among.filter((at) => rows[at]!.level === level));
    return levels.reduce((most, each) => each.length > Math.max(most.length, 1) ? each : most, []);
  };
  /** An answer that revises an earlier one comes after it. */
  const lastList = (among: number[]): number[] =>
    among.slice(Math.max(0, among.findLastIndex((at, i) => numberOf(at) === 1 && at - 1 !== among[i - 1])));

  const kinds = [
    () => direct(numbered),
    () => series(headings.filter((at) => namesStep(sections[at]!.name) && !isApart(at))),
    () => direct(items),
    () => series(subheadings(sections, headings)),
    () => under(numbered, "steps", true),
    () => lastList(under(numbered, "approach")),
    () => series(subheadings(sections, all.filter((at) => rows[at]!.role === "heading"), /steps/)),
    () => under(items, "steps", true),
    () => under(numbered, "approach", true),
    () => lastList(under(numbered, undefined, true)),
    () => series(subheadings(sections, all.filter((at) => rows[at]!.role === "heading"))),
    () => under(items, "approach"),
  ];
  for (const kind of kinds) {
    const found = kind();
    if (found.length > 0) return found;
  }
  return [];
}

/** Those of the headings that lie right under one that announces the work. */
function subheadings(sections: readonly Section[], among: number[], meanings = /steps|approach/): number[] {
  return among.filter((at) => meanings.test(sections[at]!.around?.meaning ?? "") && !sections[at]!.around!.inherited);
}

export function stepsOf(rows: readonly Row[], sections: readonly Section[]): Step[] {
  const boxed = [...rows.keys()].filter((at) => isProse(rows[at]!) && partsOf(rows[at]!).box !== undefined);
  return (boxed.length > 0 ? boxed : unboxed(rows, sections)).map((at) => ({
    at,
    text: textOf(rows, at),
    box: partsOf(rows[at]!).box,
  }));
}
