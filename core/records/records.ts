/** Decision records (ADRs): where they are kept, what each says of itself, and how they are named to the agent. */
import { oneLine, printable } from "../util/text.ts";

export { recordsMentioning } from "./mentions.ts";

export type DecisionRecord = { readonly path: string; readonly title: string; readonly superseded: boolean };

/** The usual folders, from a project's root. */
export const RECORD_FOLDERS: readonly string[] = [
  ...["docs/", "doc/", ""].flatMap((docs) =>
    [
      "adr",
      "adrs",
      "decisions",
      "decision-records",
      "architecture/decisions",
      "architecture/adr",
      "architecture-decisions",
    ]
      .map((name) => docs + name)
  ),
  "docs/ADR",
  ".adr",
];

/** The file in which adr-tools names the folder, if it is not `doc/adr`. */
export const RECORD_FOLDER_FILE = ".adr-dir";

/** The folder that the text of `.adr-dir` names, unless it lies outside the project. */
export function recordFolderIn(text: string): string | undefined {
  const folder = text.trim().split(/[\r\n]/)[0]!.trim().replaceAll("\\", "/").replace(/^\.\/|\/$/g, "");
  return /^($|[/~]|\w:)|(^|\/)\.\.(\/|$)/.test(folder) ? undefined : folder;
}

export function isRecordName(fileName: string): boolean {
  const name = /^([^._].*)\.(md|markdown|mdx|adoc|rst)$/i.exec(fileName)?.[1];
  // "0007-use-a-template-engine" is a record.
  const other =
    /^((readme|index)([._-]\w\w)*|toc|summary|changelog|contributing|agents|claude|((m?adr|decision|record|x+|n+|0+)[._ -])*template([._-].*)?)$/i;
  return name !== undefined && !other.test(name);
}

/** A record states its title and status at the top, and reading no further keeps a thousand of them quick. */
const HEAD = 1500;
const TITLE = /^(?:#{1,2}|=) +(\S.*)|^(\w.*)\r?\n(?:===|---)/m;
/** "Status: x", "* **Status**: x", "| Status | x |", or x on the first line under a heading. */
const STATUS = /^[ \t#=*_|>:-]{0,12}status[*_ ]{0,3}(?:[:|]|$)[\s*_|:=>"'[-]*(.*)((?:\s+[^\s#].*){0,3})/im;
const GONE = /^[^a-z]*(?:super[sc]eded|deprecated|rejected|obsolete|withdrawn|replaced|retired|abandoned)\b/i;
/** adr-tools may leave "Accepted" and add this under it. "Partly superseded by" leaves the record in force. */
const REPLACED =
  /(?:^|[,;.(→] ?)[ *_>-]{0,6}(?:now |later )?super[sc]eded[ _-]by(?![*_:\s]*(?:$|none|n\/a|null|-|—|~|\[\]|""))/im;

/** A table with a column for the status has it two lines below the name. */
function statusInColumn(head: string): string | undefined {
  const [, before, row] = /^((?:\|[^|\n]*)*?)\|[ *]*status[ *]*\|.*\r?\n\|[ :]*-.*\r?\n(\|.*)/im.exec(head) ?? [];
  return row?.split("|")[before!.split("|").length];
}

export function readRecord(path: string, text: string): DecisionRecord {
  const head = text.slice(text.startsWith("\ufeff") ? 1 : 0, HEAD);
  const matter = head.startsWith("---") ? /^---[^]*?[\r\n]---/.exec(head)?.[0] ?? "" : "";
  const heading = TITLE.exec(head.slice(matter.length));
  const title = /^title: *["']?(.*[^\s"'])/m.exec(matter)?.[1] ?? heading?.[1] ?? heading?.[2] ??
    path.slice(path.lastIndexOf("/") + 1).replace(/\.\w+$/, "");
  // Most records hold none of the words, and one search shows it.
  const mayBeGone = /super[sc]eded|deprecated|rejected|obsolete|withdrawn|replaced|retired|abandoned/i.test(head);
  return { path, title: oneLine(printable(title), 120), superseded: mayBeGone && isGone(head, matter, title) };
}

function isGone(head: string, matter: string, title: string): boolean {
  const [, status = "", below = ""] = STATUS.exec(head) ?? [];
  const column = head.includes("|") ? statusInColumn(head) : undefined;
  return GONE.test((column ?? status).replace(/~~.*~~/, "")) || REPLACED.test(`${status}\n${below}`) ||
    REPLACED.test(matter) || /[[(](super[sc]eded|deprecated|rejected)\b/i.test(title);
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/"))) || ".";
}

/** Records are numbered or dated, so the digits in a name tell its age. */
function ageOf(path: string): number {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return Number(/\d{4}-\d\d-\d\d|\d+/.exec(name)?.[0].replaceAll("-", "") ?? -1);
}

/** A line for each record in force, newest first, in at most `budget` characters. The last line counts the rest. */
export function listRecords(records: readonly DecisionRecord[], budget = 2000): string {
  const live = records.filter(({ superseded }) => !superseded).map((record) => ({ record, age: ageOf(record.path) }))
    .sort((a, b) => b.age - a.age || (a.record.path < b.record.path ? -1 : 1)).map(({ record }) => record);
  const lines: string[] = [];
  let length = -1;
  for (const { path, title } of live) {
    const line = `- ${printable(path).replaceAll("\n", " ")}: ${title}`;
    if (length + line.length + 1 > budget) break;
    length += line.length + 1;
    lines.push(line);
  }
  if (lines.length === live.length) return lines.join("\n");
  const folders = new Set(live.slice(lines.length).map(({ path }) => folderOf(path)));
  for (;;) {
    const named = [...folders].slice(0, 3).join(", ") + (folders.size > 3 ? " and elsewhere" : "");
    const rest = `${live.length - lines.length} more in ${oneLine(printable(named), 300)}`;
    const text = [...lines, rest].join("\n");
    if (text.length <= budget || lines.pop() === undefined) return text.slice(0, budget);
    folders.add(folderOf(live[lines.length]!.path));
  }
}
