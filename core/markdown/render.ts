/** Markdown for a terminal. Only marks are dropped, never text: what the user approves must be what they see. */
import { decodeMargin } from "./escapes.ts";
import { type Row, rowsOf, spansOf } from "./lexer.ts";
import { cellsOf, headingText, isHeading, partsOf } from "./rows.ts";
import { isTicked } from "./steps.ts";
import type { Line, StyledText } from "./types.ts";

/** A wider table would wrap, and then its padding only scatters it. */
const MAX_TABLE_WIDTH = 76;
/** A deeper margin would leave no room for the text of the rows that wrap. */
const MAX_INDENT = 24;
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff01-\uff60\p{Emoji_Presentation}]/gu;

const muted = (text: string): StyledText => ({ text, style: "muted" });

function line(lead: string, spans: readonly StyledText[]): Line {
  const indent = lead.replace(/[^│]/g, " ").slice(0, MAX_INDENT);
  return { indent, spans: [lead.trim() ? muted(lead) : { text: lead }, ...spans].filter(({ text }) => text) };
}

function prose(row: Row): Line {
  const { lead, box, body } = partsOf(row);
  const mark = box === undefined ? "" : isTicked(box) ? "☑ " : "☐ ";
  // What else a checkbox says, such as "under way" or "optional", is kept as it was written.
  const written = row.text.slice(lead.length, row.text.length - body.length).trim();
  const state = /^(\[[\sxX✓✔✅]\])?$/.test(written) ? [] : [muted(`${written.replace(/^\[[\sxX]\]/, "")} `)];
  const margin = lead.replace(/#+\s*/, "").replaceAll(">", "│").replace(/[-*+]\s+/g, mark ? "" : "• ") + mark;
  const spans = isHeading(row)
    ? spansOf(headingText(row), row.role === "heading" ? "heading" : undefined)
    : spansOf(decodeMargin(body).trimEnd());
  return line(margin, [...state, ...spans]);
}

function widthOf(spans: readonly StyledText[]): number {
  return [...spans.map(({ text }) => text).join("").replace(WIDE, "..")].length;
}

function table(rows: readonly Row[]): Line[] {
  const cells = rows.filter((_, i) => i !== 1).map((row, i) =>
    cellsOf(row).map((cell) => spansOf(cell, i === 0 ? "bold" : undefined))
  );
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, i) => widths[i] = Math.max(widths[i] ?? 0, widthOf(cell)));
  const fits = widths.reduce((sum, width) => sum + width + 3, -3) <= MAX_TABLE_WIDTH;
  return cells.map((row) => ({
    indent: "  ",
    spans: row.flatMap((cell, i) =>
      i === row.length - 1 ? cell : [...cell, muted(`${" ".repeat(fits ? widths[i]! - widthOf(cell) : 0)} │ `)]
    ),
  }));
}

export function renderMarkdown(text: string): Line[] {
  // A tab's width is the terminal's to choose, which would put the margins out of line.
  const rows = rowsOf(text).map((row) => ({ ...row, text: row.text.replaceAll("\t", "    ") }));
  const lines = rows.flatMap((row, at): Line | Line[] => {
    const body = row.text.trimStart();
    const margin = row.text.slice(0, row.text.length - body.length);
    switch (row.role) {
      case "underline":
        return [];
      case "rule":
        return line(margin, [muted("─".repeat(20))]);
      case "hidden":
        return line(margin, [muted(body)]);
      case "code": {
        const drawn = line(`  ${margin}`, [{ text: body, style: "code" }]);
        // The rows of a long change start after its sign.
        return /^[-+~] /.test(body) ? { ...drawn, indent: `${drawn.indent}  ` } : drawn;
      }
      case "fence": {
        const said = body.replace(/`{3,}|~{3,}/, "").trim();
        return said ? line(margin, [muted(said)]) : [];
      }
      case "table":
        return row.end === undefined ? [] : table(rows.slice(at, row.end));
      default:
        return prose(row);
    }
  });
  return lines.slice(0, lines.findLastIndex(({ spans }) => spans.length > 0) + 1);
}
