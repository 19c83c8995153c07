/** Text as a component of Pi's terminal UI. Pi's own components would need an import that slows loading. */
import { eastAsianWidth } from "get-east-asian-width";
import { printable } from "../../mod.ts";
import type { Theme } from "./types.ts";

export interface Component {
  render(width: number): string[];
  invalidate(): void;
}

type Paint = (text: string) => string;

/** A stretch of a line, in one colour. */
export type Piece = { readonly text: string; readonly paint?: Paint };

/** A line, and what its further rows begin with. */
export type Painted = { readonly indent: string; readonly pieces: readonly Piece[] };

/** Pi stops if a line is too wide, so an emoji's parts each count in full. */
export function widthOf(text: string): number {
  let width = 0;
  for (const char of text) {
    const code = char.codePointAt(0)!;
    width += code < 0x300 || code === 0xfe0f ? 1 : /\p{Mn}/u.test(char) ? 0 : code > 0xffff ? 2 : eastAsianWidth(code);
  }
  return width;
}

function wrap({ indent: wanted, pieces }: Painted, width: number): string[] {
  const indent = wanted.slice(0, width >> 2);
  const rows = [""];
  let used = 0;
  for (const { text, paint = String } of pieces) {
    let open = "";
    for (const word of text.match(/\s*\S+|\s+/g) ?? []) {
      for (const part of widthOf(word) > width - indent.length ? word : [word]) {
        if (used + widthOf(part) <= width) [open, used] = [open + part, used + widthOf(part)];
        else {
          rows[rows.length - 1] += paint(open);
          rows.push(indent);
          [open, used] = [part.trimStart(), indent.length + widthOf(part.trimStart())];
        }
      }
    }
    rows[rows.length - 1] += paint(open);
  }
  return rows;
}

/** The line, cut to one row. */
export function fit(line: string, width: number): string {
  if (widthOf(line) <= width) return line;
  let [kept, used] = ["", 1];
  for (const char of line) {
    if ((used += widthOf(char)) > width) break;
    kept += char;
  }
  return `${kept}…`;
}

/** Colours a line, or a row of it, by how the line begins. */
export function painter(line: string, theme: Theme, format?: string): Paint {
  if (/^(Loop( \d|$| ·)|Plan \d|Build report|diff --git )/.test(line)) {
    return (text) => theme.bold(theme.fg("accent", text));
  }
  const sign = (format === "diff" ? /^(?:[-+!]|@@)/ : /^\s*([✓✗!?]) /).exec(line)?.at(-1) ?? "";
  const colour = ({
    "✓": "success",
    "+": "success",
    "✗": "error",
    "-": "error",
    "!": "warning",
    "?": "warning",
    "@@": "muted",
  } as const)[sign];
  return (text) => colour ? theme.fg(colour, text) : text;
}

export function plainLines(text: string, theme: Theme, format?: string): Painted[] {
  return printable(text).replaceAll("\t", "  ").split("\n").map((line) => ({
    indent: " ".repeat(/^\s*([-+!?·✓✗]|\d+\.)?\s*/.exec(line)![0].length),
    pieces: [{ text: line, paint: painter(line, theme, format) }],
  }));
}

/** `lines` is asked again whenever Pi redraws from scratch, as after a change of theme. */
export function component(lines: () => readonly Painted[], padding = 0): Component {
  let cached: { width: number; rows: string[] } | undefined;
  return {
    invalidate: () => cached = undefined,
    render(width) {
      if (cached?.width !== width) {
        const rows = lines().flatMap((line) => wrap(line, Math.max(4, width - 2 * padding)));
        cached = { width, rows: rows.map((row) => " ".repeat(padding) + row) };
      }
      return cached.rows;
    },
  };
}

export function textComponent(text: string, theme: Theme, padding = 0, format?: string): Component {
  return component(() => plainLines(text, theme, format), padding);
}
