/** Markdown with YAML front matter. */

/** The YAML keeps its opening `---`, so that its line numbers are the file's. It is undefined if it never closes. */
export function splitFrontMatter(text: string): { yaml: string | undefined; body: string } {
  const clean = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  if (!/^\s*---[ \t]*\n/.test(clean)) return { yaml: "", body: clean.trim() };
  const opened = clean.indexOf("---") + 3;
  const closing = /\n---[ \t]*(\n|$)/.exec(clean.slice(opened));
  if (!closing) return { yaml: undefined, body: "" };
  const end = opened + closing.index;
  return { yaml: `${clean.slice(0, end)}\n`, body: clean.slice(end + closing[0].length).trim() };
}
