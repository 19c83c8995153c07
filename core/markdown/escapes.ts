/** Any text as the paragraphs of one list item, and back. */

/** What would open a list, rule, heading, quote, fence, checkbox or definition, or be taken for one of these escapes. */
const OPENS_BLOCK =
  /^(?:[-+*](?:\s|$)|[-=_*|:][-=_*|:\s]*$|#+(?:\s|$)|[<>]|```|~~~|\[(?:.\]|[^\]]*(?:\]:|$))|&#|`[^`]+`$)/;
const ESCAPE = /^(\s*\d*)\\(?=[!-/:-@[-`{-~])/;

export function escapeLines(text: string): string[] {
  return text.split("\n").map((line, i, all) => {
    const body = line.trimStart();
    const margin = line.slice(0, line.length - body.length);
    const escaped = ESCAPE.test(line)
      ? line.replace(ESCAPE, "$&\\")
      : margin + (OPENS_BLOCK.test(body) ? `\\${body}` : body.replace(/^\d+(?=[.)](\s|$))/, "$&\\"));
    // After an empty line, an indented one would be code.
    return body && !all[i - 1]?.trim()
      ? escaped.replace(/^[ \t\u00a0\u2028\u2029]/, (space) => `&#${space.charCodeAt(0)};`)
      : escaped;
  });
}

export function decodeMargin(line: string): string {
  return line.replace(/^&#(32|9|160|823[23]);/, (_, code) => String.fromCharCode(Number(code)));
}

export function unescapeLine(line: string): string {
  return decodeMargin(line).replace(ESCAPE, "$1");
}
