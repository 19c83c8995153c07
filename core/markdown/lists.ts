/** What a plan lists besides its steps: files, tests and risks. */
import type { Shown } from "./commands.ts";
import type { Row } from "./lexer.ts";
import { cellsOf, codeSpans, headingText, isHeading, ownText, partsOf, soleSpan } from "./rows.ts";
import { type Meaning, meaningOf, type Section } from "./sections.ts";
import { commandsAt, commandsInProse } from "./tests.ts";

type Lists = Record<"files" | "tests" | "risks" | "changing" | "passedOver", string[]>;

const PATH = /^(?!\w+:\/\/|e\.g|i\.e)(?:[\w@.*~()[\]{}$-]*\/[^\s`]*|[\w.*-]*\.[a-z]\w{0,9}|Makefile|Dockerfile)$/i;

function pathsIn(text: string): string[] {
  const spans = codeSpans(text);
  const words = spans.length > 0
    ? spans
    : text.split(/[\s,;]+/).map((word) => word.replace(/^\*\*|^\(|(\*\*|[):.]){1,4}$/g, ""));
  return words.filter((word) => word.length < 300 && PATH.test(word));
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

const READERS = { files: filesAt, risks: risksAt, changing: changingAt };

export function listsOf(rows: readonly Row[], sections: readonly Section[]): Lists {
  const lists: Lists = { files: [], tests: [], risks: [], changing: [], passedOver: [] };
  const seen = new Set<string>();
  const add = (list: keyof Lists, items: readonly string[], repeats = false): void => {
    for (const item of items) {
      if (repeats || !seen.has(list + item)) lists[list].push(item);
      seen.add(list + item);
    }
  };
  const addCommands = (shown: readonly Shown[], repeats = false): void => {
    for (const { command, runs } of shown) add(runs ? "tests" : "passedOver", [command], runs && repeats);
  };
  rows.forEach((row, at) => {
    const section = sections[at]!;
    const label = row.parent === undefined && section.meaning !== "aside" ? inlineLabel(row) : undefined;
    // A plan names its test after every task, but one list that says a thing twice is taken as it stands.
    const repeats = section.level === 2 && /^(Files|Tests|Risks)$/.test(section.name);
    if (label?.meaning === "tests") addCommands(commandsInProse(label.rest, true, false));
    else if (label?.meaning === "files") add("files", pathsIn(label.rest));
    else if (section.meaning === "tests") addCommands(commandsAt(rows, at, section), repeats);
    else if (section.meaning && section.meaning in READERS) {
      const list = section.meaning as keyof typeof READERS;
      add(list, READERS[list](rows, at, section), repeats);
    }
  });
  return { ...lists, passedOver: lists.passedOver.filter((command) => !seen.has(`tests${command}`)) };
}
