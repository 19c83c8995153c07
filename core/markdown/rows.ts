/** The parts of a line: its bullet, its checkbox and its text. */
import { unescapeLine } from "./escapes.ts";
import type { Row } from "./lexer.ts";

export type Parts = {
  /** Margin, quote marks, and bullet, number or #. */
  readonly lead: string;
  /** What is between the checkbox's brackets. */
  readonly box?: string;
  readonly body: string;
};

const LEAD = /^[\s>]*(?:(?:[-*+]|\d{1,9}[.)])(?:\s+|$)){0,3}/;
/** Kiro writes `[-]` or `[~]` for a task under way, and `[ ]*` for an optional one. */
const BOX = /^\[([\sxX✓✔✅~/-])\](?:\\?\*)?\s+(?=\S)/;

export function partsOf({ text, role }: Row): Parts {
  const start = (role === "heading" ? /^[\s>]*(?:#+(?:\s+|$))?/ : /^/).exec(text)![0];
  const lead = start + LEAD.exec(text.slice(start.length))![0];
  const box = BOX.exec(text.slice(lead.length));
  if (box) return { lead, box: box[1], body: text.slice(lead.length + box[0].length) };
  const plain = role === "item" ? lead : start || /^[\s>]*/.exec(text)![0];
  return { lead: plain, body: text.slice(plain.length) };
}

export function isHeading({ role }: Row): boolean {
  return role === "heading" || role === "label";
}

export function isProse(row: Row): boolean {
  return isHeading(row) || row.role === "item" || row.role === "text";
}

export function headingText(row: Row): string {
  return partsOf(row).body.trimEnd().replace(/\s#+$/, "").trimEnd();
}

/** The paragraphs that a list item opens with, without its sub-items and code. Of any other row, its own text. */
export function ownText(rows: readonly Row[], at: number, clean = unescapeLine): string {
  const { lead, body } = partsOf(rows[at]!);
  const lines = [body];
  for (const row of rows.slice(at + 1, at + 1 + countOwn(rows, at))) {
    const isAligned = row.text.startsWith(" ".repeat(lead.length));
    lines.push(isAligned ? row.text.slice(lead.length) : row.text.replace(/^[\s>]+/, ""));
  }
  return lines.map(clean).join("\n").trim();
}

function countOwn(rows: readonly Row[], at: number): number {
  const goesOn = (row?: Row): boolean =>
    row?.role === "text" && row.parent === at && partsOf(row).box === undefined && row.text.trim() !== "-";
  let count = 0;
  while (goesOn(rows[at + 1 + count])) count++;
  return count;
}

export function cellsOf({ text }: Row): string[] {
  return text.trim().replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/).map((cell) =>
    cell.trim().replaceAll("\\|", "|")
  );
}

export function codeSpans(text: string): string[] {
  return [...text.matchAll(/(?<!`)(`{1,3})([^`]+)\1(?!`)/g)].map((match) => match[2]!.trim().replaceAll("\n", " "));
}

/** The code, if the text is one code span and nothing else. */
export function soleSpan(text: string): string | undefined {
  return /^`([^`\n]+)`$/.exec(text)?.[1];
}
