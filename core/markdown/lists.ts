/** What a plan lists besides its steps: files, tests and risks. */
import { isBareTest, isTest, testsInScript, untrimmed, VERBATIM } from "./commands.ts";
import type { Row } from "./lexer.ts";
import { cellsOf, codeSpans, headingText, isHeading, ownText, partsOf, soleSpan } from "./rows.ts";
import { type Meaning, meaningOf, type Section } from "./sections.ts";

type Lists = Record<"files" | "tests" | "risks" | "changing", string[]>;

const SHELL = /^(|sh|bash|zsh|shell|console|terminal|shell-?session)$/i;
/** A heading under which a command is listed to be run, where "Verification" may also tell a person what to try. */
const LISTS_TESTS = /^\W*(tests?|checks|(test|validation|verification) commands?)\W*$/i;
const NOT_TO_PASS =
  /\b(do not|don['’]t|never|no need to|cannot|can['’]t) (run|use)\b|\binstead of\b|\b(should|must|expected to) (still )?fail\b|\bmanual(ly)?\b/i;
const PATH = /^(?!\w+:\/\/|e\.g|i\.e)(?:[\w@.*~()[\]{}$-]*\/[^\s`]*|[\w.*-]*\.[a-z]\w{0,9}|Makefile|Dockerfile)$/i;

function pathsIn(text: string): string[] {
  const spans = codeSpans(text);
  const words = spans.length > 0
    ? spans
    : text.split(/[\s,;]+/).map((word) => word.replace(/^\*\*|^\(|(\*\*|[):.]){1,4}$/g, ""));
  return words.filter((word) => word.length < 300 && PATH.test(word));
}

function testsInProse(text: string, isItem: boolean, stated: boolean): string[] {
  const sole = soleSpan(text);
  if (sole !== undefined && isTest(sole, stated)) return [sole];
  if (isItem && isBareTest(text)) return [text];
  if (NOT_TO_PASS.test(text.replace(/`[^`]*`/g, ""))) return [];
  // "`./ci.sh` should pass" is as plain as the span alone, which "`false` is returned" is not.
  const leads = (span: string): boolean => stated && /[ /]/.test(span) && text.startsWith(`\`${span}\``);
  return codeSpans(text).map((span) => untrimmed(span.replace(/^\$ /, ""))).filter((span) => isTest(span, leads(span)));
}

function testsAt(rows: readonly Row[], at: number, section: Section): string[] {
  const row = rows[at]!;
  const stated = LISTS_TESTS.test(section.name);
  if (row.role === "table") return cellsOf(row).flatMap((cell) => testsInProse(cell, false, false));
  if (row.role === "item") return testsInProse(ownText(rows, at, (line) => line), true, stated);
  if (row.role === "text" || row.role === "label") {
    return isOwnText(rows, at) ? [] : testsInProse(row.text.trim(), false, stated);
  }
  if (row.end === undefined) return [];
  const script = rows.slice(at, row.end).filter(({ role }) => role === "code").map(({ text }) => text);
  if (row.language === VERBATIM) return [script.join("\n").trim()].filter(Boolean);
  return SHELL.test(row.language?.split(" ")[0] ?? "") ? testsInScript(script, stated && Boolean(row.language)) : [];
}

/** Whether the row goes on with the text of its item, and so has been read with it. */
function isOwnText(rows: readonly Row[], at: number): boolean {
  const { parent } = rows[at]!;
  return parent !== undefined && at - parent < 20 && rows.slice(parent + 1, at).every(({ role }) => role === "text");
}

function filesAt(rows: readonly Row[], at: number, section: Section): string[] {
  const row = rows[at]!;
  if (row.role === "table") return cellsOf(row).map(pathsIn).find((paths) => paths.length > 0) ?? [];
  if (isHeading(row)) return pathsIn(headingText(row));
  // A tree that is drawn gives names without their folders.
  if (row.role === "code") return pathsIn(row.text.trim().split(" ")[0]!).filter((path) => /\/.*[^/]$/.test(path));
  if (row.role !== "item") return [];
  const text = ownText(rows, at);
  const isFile = row.parent === undefined
    ? section.name === "Files" || pathsIn(text).length > 0
    : pathsIn(text.split(/\s/)[0]!).length > 0;
  return isFile ? [soleSpan(ownText(rows, at, (line) => line)) ?? text] : [];
}

function changingAt(rows: readonly Row[], at: number): string[] {
  const row = rows[at]!;
  if (row.role === "table") return pathsIn(cellsOf(row)[0]!);
  if (row.role !== "item") return [];
  // What follows a dash or a colon is the reason, which may name the code under test.
  const text = ownText(rows, at);
  return soleSpan(text) ? [soleSpan(text)!] : pathsIn(text.split(/: | [-–—(]/)[0]!);
}

function risksAt(rows: readonly Row[], at: number): string[] {
  const row = rows[at]!;
  if (row.role === "item" && row.parent === undefined) return [ownText(rows, at)].filter(Boolean);
  const isBody = row.role === "table" && row.end === undefined && rows[at - 1]!.end === undefined;
  return isBody ? [cellsOf(row).join(": ")] : [];
}

/** A line that is a heading and its content in one: "**Tests:** `npm test`". */
export function inlineLabel(row: Row): { meaning?: Meaning; rest: string } | undefined {
  const match = row.role === "text" ? /^([*_\p{L} ]{2,40})[:：][*_]* *(\S.*)/u.exec(partsOf(row).body) : null;
  return match ? { meaning: meaningOf(match[1]!), rest: match[2]!.trim() } : undefined;
}

const READERS = { files: filesAt, tests: testsAt, risks: risksAt, changing: changingAt };

export function listsOf(rows: readonly Row[], sections: readonly Section[]): Lists {
  const lists: Lists = { files: [], tests: [], risks: [], changing: [] };
  const seen = new Set<string>();
  const add = (list: keyof Lists, items: readonly string[], repeats = false): void => {
    for (const item of items) {
      if (repeats || !seen.has(list + item)) lists[list].push(item);
      seen.add(list + item);
    }
  };
  rows.forEach((row, at) => {
    const section = sections[at]!;
    const label = row.parent === undefined && section.meaning !== "aside" ? inlineLabel(row) : undefined;
    if (label?.meaning === "tests") add("tests", testsInProse(label.rest, true, false));
    else if (label?.meaning === "files") add("files", pathsIn(label.rest));
    else if (section.meaning && section.meaning in READERS) {
      const list = section.meaning as keyof Lists;
      // A plan names its test after every task, but one list that says a thing twice is taken as it stands.
      add(list, READERS[list](rows, at, section), section.level === 2 && /^(Files|Tests|Risks)$/.test(section.name));
    }
  });
  return lists;
}
