/** Small things done to text in many places. */

// deno-lint-ignore no-control-regex
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g;
// deno-lint-ignore no-control-regex
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** The text without whatever a terminal would obey instead of show. Tabs and line feeds stay. */
export function printable(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, "").replace(CONTROL, "");
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** The text on one line, cut to this length. */
export function oneLine(text: string, length: number): string {
  return clip(text.slice(0, length * 4).trim().replace(/\s+/g, " "), length);
}

/** The end of the text, from the start of a line where there is one. */
export function tail(text: string, length: number): string {
  return text.length <= length
    ? text
    : `…${text.slice(1 - length).replace(/^[^\n]{0,200}(?=\n)|^[\udc00-\udfff]/, "")}`;
}

/** Joins the lines that are there. */
export function lines(...each: readonly (string | false | undefined)[]): string {
  return each.filter((line) => typeof line === "string").join("\n");
}

/** The first `most` items with commas, and a count of the rest. */
export function listed(items: readonly string[], most = 12): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** The first `most` lines, and then one that counts the rest. */
export function someOf(each: readonly string[], most: number): readonly string[] {
  return each.length > most ? [...each.slice(0, most), `and ${each.length - most} more`] : each;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A Markdown code block that nothing in the text can close. */
export function fenced(text: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}\n${text}\n${fence}`;
}

/** The text as one word of a shell command. */
export function shellQuote(text: string): string {
  return /^[\w./:=@%+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A short fingerprint, for telling whether a text has changed. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `${text.length}-${(hash >>> 0).toString(36)}`;
}

/** The known word that `word` is a slip of the fingers away from. */
export function nearest(word: string, known: readonly string[], slips = word.length > 5 ? 2 : 1): string | undefined {
  const lower = word.toLowerCase();
  for (let allowed = 0; allowed <= slips; allowed++) {
    const found = known.find((each) => isNear(lower, each.toLowerCase(), allowed));
    if (found) return found;
  }
  return undefined;
}

export function didYouMean(word: string, known: readonly string[]): string {
  const meant = nearest(word, known);
  return meant ? ` Did you mean ${meant}?` : "";
}

/** Whether that many letters added, dropped, changed or swapped turn `a` into `b`. */
function isNear(a: string, b: string, slips: number): boolean {
  if (a === b) return true;
  if (slips === 0 || Math.abs(a.length - b.length) > slips) return false;
  let i = 0;
  while (a[i] === b[i]) i++;
  const rest = (skipA: number, skipB: number): boolean => isNear(a.slice(i + skipA), b.slice(i + skipB), slips - 1);
  return rest(1, 1) || rest(1, 0) || rest(0, 1) || (a[i] === b[i + 1] && a[i + 1] === b[i] && rest(2, 2));
}

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
