/** Stretches of code, found by their braces with no regard to those in strings and comments. */

export type Span = { readonly start: number; readonly end: number };

const COMMENTS = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const quoted = (mark: string, stop = ""): string =>
  String.raw`${mark}[^${mark}\\${stop}]*(?:\\[^][^${mark}\\${stop}]*)*${mark}?`;
const NO_CODE = {
  rust: new RegExp(String.raw`${COMMENTS}|\b[bc]?r(#*)"[^]*?(?:"\1|$)|${quoted('"')}|'(?:\\.[^'\n]{0,8}|[^'\\])'`, "g"),
  js: new RegExp(`${COMMENTS}|${quoted('"', "\\n")}|${quoted("'", "\\n")}|${quoted("`")}`, "g"),
  python: new RegExp(
    String.raw`#.*|("""|''')[^]*?(?:(?<!\\)\1|$)|${quoted('"', "\\n")}|${quoted("'", "\\n")}`,
    "g",
  ),
  go: new RegExp(`${COMMENTS}|${quoted('"', "\\n")}|${quoted("'", "\\n")}|\`[^\`]*\`?`, "g"),
};
type Language = keyof typeof NO_CODE;

/** The text with its comments and strings blanked out, so that all else keeps its place. */
export function codeOf(text: string, language: Language): string {
  return text.replace(NO_CODE[language], (part) => part.replace(/[^\n]/g, " "));
}

/** Each stretch from a match of `head` to the end of its braces, or to a semicolon outside of any bracket. */
export function blocks(text: string, head: RegExp, language: Language): Span[] {
  const code = codeOf(text, language);
  const found: Span[] = [];
  for (const { 0: all, index: start } of code.matchAll(head)) {
    if (start < (found.at(-1)?.end ?? 0)) continue;
    let [end, depth] = [start + all.length, 0];
    while (end < code.length) {
      const mark = code[end++]!;
      depth += "([{".includes(mark) ? 1 : ")]}".includes(mark) ? -1 : 0;
      if (depth < 0 || (depth === 0 && "};".includes(mark))) break;
    }
    found.push({ start, end });
  }
  return found;
}

export function spansOf(matches: Iterable<RegExpExecArray>): Span[] {
  return [...matches].map(({ 0: all, index }) => ({ start: index, end: index + all.length }));
}

export function textOf(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

/** `spans` are in order. One for which `by` gives nothing stays as it is. */
export function replaced<Each extends Span>(
  text: string,
  spans: readonly Each[],
  by: (span: Each, i: number) => string | undefined,
): string {
  return spans.map((span, i) => text.slice(spans[i - 1]?.end ?? 0, span.start) + (by(span, i) ?? textOf(text, span)))
    .join("") + text.slice(spans.at(-1)?.end ?? 0);
}

export function sameContent(a: string, b: string): boolean {
  return a.replace(/\s+/g, "") === b.replace(/\s+/g, "");
}
