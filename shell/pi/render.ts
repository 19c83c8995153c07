/** Text as a component of Pi's terminal UI. Pi's own components would need an import that slows loading. */
import { printable } from "../../mod.ts";
import type { Theme } from "./types.ts";

export interface Component {
  render(width: number): string[];
  invalidate(): void;
}

/** Pi stops if a line is too wide, so a character counts as narrow only if it surely is. */
export function widthOf(text: string): number {
  let width = 0;
  for (const char of text) width += /[\0-\u08ff\u2010-\u2027\u2190-\u2193\u2500-\u259f▸✓✗]/u.test(char) ? 1 : 2;
  return width;
}

function wrap(line: string, width: number): string[] {
  const indent = " ".repeat(Math.min(/^\s*([-+!✓✗]|\d+\.)?\s*/.exec(line)![0].length, width >> 2));
  const rows = [""];
  let used = 0;
  for (const word of line.match(/\s*\S+/g) ?? []) {
    for (const piece of widthOf(word) > width - indent.length ? word : [word]) {
      const fits = used + widthOf(piece) <= width;
      if (fits) rows[rows.length - 1] += piece;
      else rows.push(indent + piece.trimStart());
      used = fits ? used + widthOf(piece) : widthOf(rows.at(-1)!);
    }
  }
  return rows;
}

/** Colours a line, or a row of it, by how the line begins. */
export function painter(line: string, theme: Theme): (text: string) => string {
  if (/^(#|Loop( \d|$| ·)|Plan \d|Build report)/.test(line)) return (text) => theme.bold(theme.fg("accent", text));
  const colour = /^\s*(✓|\+ \w+:)/.test(line)
    ? "success"
    : /^\s*(✗|- (goal|step|file|test|risk):)/.test(line)
    ? "error"
    : line.startsWith("! ")
    ? "warning"
    : undefined;
  return (text) => colour ? theme.fg(colour, text) : text;
}

export function textComponent(text: string, theme: Theme, padding = 0): Component {
  const lines = printable(text).replaceAll("\t", "  ").split("\n");
  let cached: { width: number; rows: string[] } | undefined;
  return {
    invalidate: () => cached = undefined,
    render(width) {
      const rowsOf = (line: string): string[] => wrap(line, Math.max(4, width - 2 * padding)).map(painter(line, theme));
      if (cached?.width !== width) {
        cached = {
          width,
          rows: lines.flatMap(rowsOf).map((row) => " ".repeat(padding) + row),
        };
      }
      return cached.rows;
    },
  };
}
