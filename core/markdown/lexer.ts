/** Markdown as marked reads it, told line by line, so that a line can be changed or shown without touching the others. */
import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from "marked";
import { printable } from "../util/text.ts";
import type { Style, StyledText } from "./types.ts";

/** One line of the text. */
export type Row = {
  /** Without its line break, a byte-order mark, or anything that a terminal would obey. */
  readonly text: string;
  /** A `label` is a bold or colon-ended line that serves as a heading. `hidden` is front matter or an HTML comment. */
  role: "text" | "heading" | "label" | "underline" | "item" | "fence" | "code" | "table" | "rule" | "hidden";
  /** A heading's level. */
  level?: number;
  /** The row after the item, code block or table that starts here. */
  end?: number;
  /** The language of the fence that opens here. */
  language?: string;
  /** The row of the list item that this one lies in. */
  parent?: number;
};

const LABEL = /^(?:\[.\] )?(?:(\*\*|__)[^*_|][^*|]{0,120}\1[:：]?|\p{L}[^|]{0,120}[:：]) *$/u;
const LABEL_LEVEL = 7;
const PLAIN = /^(?!\d+[.)]\s|[-*+]\s|```|~~~)\S/;
/** Under a list item this is a subtask with a tab too many, though Markdown makes it code. */
const OVERINDENTED = /^\s+[-*+] +\[.\]/;
/** The lexer's time grows with the square of a line, a paragraph or the nesting, and no plan comes near these. */
const MAX_LINE = 400;
const MAX_PARAGRAPH = 2000;
const MAX_DEPTH = 12;
const MAX_MARKS = 60;

class Blocks extends Tokenizer {
  /** Tags hide nothing: a checklist right under `<details>` is still one. */
  override html(source: string): Tokens.HTML | undefined {
    return /^ *<!--/.test(source) ? super.html(source) : undefined;
  }

  override def(): undefined {}

  /** In a list item marked joins plain lines one by one, copying all the earlier ones each time. */
  override text(source: string): Tokens.Text | undefined {
    const raw = /^.+(?:\n *\p{L}(?!.*\n *[|:-]).*){0,500}/u.exec(source)?.[0];
    return raw === undefined ? raw : { type: "text", raw, text: raw, tokens: this.lexer.inline(raw) };
  }

  /** marked would search the whole paragraph for an underline, and in a list item do so again at each line. */
  override lheading(source: string): Tokens.Heading | undefined {
    return super.lheading(/^.*\n?.*/.exec(source)![0]);
  }

  /** marked rewrites a quote that goes on without `>`, after which its lines cannot be counted. */
  override blockquote(source: string): Tokens.Blockquote | undefined {
    const raw = /^(?: {0,3}>.*(?:\n|$))+/.exec(source)?.[0];
    if (!raw) return undefined;
    const text = raw.replace(/^ *> ?/gm, "");
    return { type: "blockquote", raw, text, tokens: this.lexer.blockTokens(text, []) };
  }
}

class ShallowLexer extends Lexer {
  private depth = 0;

  // deno-lint-ignore no-explicit-any
  override blockTokens(source: string, tokens: any = [], clipped?: boolean): any {
    if (this.depth > MAX_DEPTH) return tokens;
    this.depth++;
    super.blockTokens(source, tokens, clipped);
    this.depth--;
    return tokens;
  }
}

function breaksIn(text: string): number {
  return text.split("\n").length - 1;
}

function mark(rows: Row[], tokens: readonly Token[], start: number, parent?: number): void {
  for (const token of tokens as MarkedToken[]) {
    const end = start + breaksIn(token.raw.trimEnd()) + 1;
    const own = rows.slice(start, end);
    const first = own[0];
    if (!first) return;
    const all = (role: Row["role"]): void => own.forEach((row) => row.role = role);
    if (token.type === "list") mark(rows, token.items, start, parent);
    else if (token.type === "blockquote") mark(rows, token.tokens, start, parent);
    else if (token.type === "list_item") {
      for (const row of own) row.parent = start;
      mark(rows, token.tokens, start, start);
      Object.assign(first, { parent }, first.role === "fence" ? {} : { role: "item", end });
    } else if (token.type === "heading") {
      // Under a list item's text, a lone "-" is an empty item that an editor left behind.
      if (own.length === 1 || parent === undefined) {
        const isLabel = token.text === "\0";
        Object.assign(first, { role: isLabel ? "label" : "heading", level: isLabel ? LABEL_LEVEL : token.depth });
        if (own.length > 1) own.at(-1)!.role = "underline";
      }
    } else if (token.type === "code" && !(parent !== undefined && OVERINDENTED.test(first.text))) {
      all("code");
      first.end = end;
      if (token.codeBlockStyle !== "indented") {
        if (/^[\s>]*(```+|~~~+)\s*$/.test(own.at(-1)!.text)) own.at(-1)!.role = "fence";
        Object.assign(first, { role: "fence", language: token.lang });
      }
    } else if (token.type === "table") {
      all("table");
      first.end = end;
    } else if (token.type === "html") all("hidden");
    else if (token.type === "hr") all("rule");
    start += breaksIn(token.raw);
  }
}

function frontMatterLength(rows: readonly Row[]): number {
  if (!/^(---|\+\+\+)\s*$/.test(rows[0]!.text)) return 0;
  const end = rows.findIndex(({ text }, i) => i > 0 && /^(---|\+\+\+|\.\.\.)\s*$/.test(text));
  // A text may also open with a rule.
  const first = rows.slice(1).find(({ text }) => /^[^#]/.test(text));
  return /^[\w-]+ ?[:=]/.test(first?.text ?? "") && rows[1]!.text !== "" ? end + 1 : 0;
}

/**
 * The rows of fences inside a block of Markdown. Plans quote a document with its code blocks and no longer fence, and
 * by the letter all that follows is then inside out.
 */
function innerFences(rows: readonly Row[]): Set<number> {
  const inner = new Set<number>();
  let outer: { length: number; quotes: boolean; depth: number; seen: number[] } | undefined;
  rows.forEach(({ text }, at) => {
    const [, fence, language] = /^\s*(`{3,})([^`]*)$/.exec(text.trimEnd()) ?? [];
    if (!fence || fence.length < (outer?.length ?? 0)) return;
    if (!outer) outer = { length: fence.length, quotes: /^(markdown|mdx?)$/.test(language!), depth: 0, seen: [] };
    else if (language ? outer.quotes : outer.depth > 0) {
      outer.depth += language ? 1 : -1;
      outer.seen.push(at);
    } else if (!language) {
      for (const each of outer.seen) inner.add(each);
      outer = undefined;
    }
  });
  return inner;
}

export function rowsOf(markdown: string): Row[] {
  const rows = markdown.replace(/^\ufeff/, "").split(/\r\n|\r|\n/).map((line): Row => ({
    text: printable(line),
    role: "text",
  }));
  const start = frontMatterLength(rows);
  for (const row of rows.slice(0, start)) row.role = "hidden";
  const inner = innerFences(rows);
  let plainLines = 0;
  const source = rows.slice(start).map(({ text }, i) => {
    plainLines = PLAIN.test(text) ? plainLines + 1 : 0;
    if (inner.has(start + i) || plainLines === MAX_PARAGRAPH) return "";
    // As a heading, a label ends the list above it, where Markdown would make it part of the last item.
    if (LABEL.test(text) && !text.includes("-->")) return "# \0";
    const short = text.length > MAX_LINE ? text.slice(0, MAX_LINE - 40) + text.slice(-40) : text;
    // An editor may indent with no-break spaces, and marked's patterns take a line separator for a line's end.
    return short.replace(/[\u00a0\u2028\u2029]/g, " ").trimEnd();
  });
  const lexer = new ShallowLexer({ gfm: true, tokenizer: new Blocks() });
  mark(rows, lexer.blockTokens(source.join("\n")), start);
  return rows;
}

function spansOfTokens(tokens: readonly Token[], style?: Style): StyledText[] {
  const span = (text: string, own = style): StyledText => own ? { text, style: own } : { text };
  return (tokens as MarkedToken[]).flatMap((token) => {
    if (token.type === "codespan") return span(token.text, "code");
    if (token.type === "escape") return span(token.text);
    // `__init__.py` and `src/*/*.ts` are names, and must not lose their marks.
    if (token.type === "strong" && token.raw[0] === "*" && !/^[/.]|\/$/.test(token.text)) {
      return spansOfTokens(token.tokens, style ?? "bold");
    }
    if (token.type === "em" && /^[\p{L}`(](.*[^/])?$/u.test(token.text)) {
      return spansOfTokens(token.tokens, style ?? "italic");
    }
    if (token.type !== "link") return span(token.raw);
    if (!token.raw.startsWith("[")) return span(token.raw, "link");
    const target = token.raw.slice(token.raw.lastIndexOf("](") + 1);
    return token.raw.split("](").length > 2
      ? span(token.raw)
      : [...spansOfTokens(token.tokens, "link"), span(` ${target}`, "muted")];
  });
}

/** A line's text in its styles. Marks that style it are dropped and nothing else is: a link shows where it leads. */
export function spansOf(text: string, style?: Style): StyledText[] {
  const marks = text.match(/[*_[<~`]/g)?.length ?? 0;
  const isPlain = marks > MAX_MARKS || text.length > MAX_LINE * 5 || (marks === 0 && !text.includes("\\"));
  const tokens = isPlain ? [{ type: "text", raw: text }] : Lexer.lexInline(text, { gfm: false });
  const spans: StyledText[] = [];
  for (const span of spansOfTokens(tokens, style)) {
    const last = spans.at(-1);
    if (last && last.style === span.style) last.text += span.text;
    else if (span.text) spans.push(span);
  }
  return spans;
}
