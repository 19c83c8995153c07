/** Tests that moved to a new file. The replay runs them there, as first written. */
import type { FileChange } from "../snapshots/snapshot.ts";
import { replaced, sameContent, textOf } from "./blocks.ts";
import { type Named, namedTests } from "./inline_tests.ts";
import { isScript, type Reached, type Texts } from "./reach.ts";

/** Texts to use in place of the changed files' own, when the first tests are put back. */
export interface Moves {
  /** For a file that tests left: what it held of tests without them. */
  readonly left: Texts;
  /** For a new file: its text with the tests that came to it as they were. */
  readonly arrived: Texts;
}

const extension = (path: string): string => path.slice(path.lastIndexOf("."));

type Placed = Named & { readonly path: string; readonly text: string };

/** What shows two inline tests to be one, surest first: modules may share a name, and a test may get a new one. */
const LIKENESSES: readonly ((test: Placed) => string)[] = [
  ({ text }) => text,
  ({ name }) => name,
  ({ name, text }) => text.replace(name, "").replace(/"[^"\n]*"|-?\b\d[\w.]*/g, ""),
];

/** Inline tests that went to a new source file. */
export function inlineMoves(sources: readonly FileChange[], before: Texts, after: Texts): Moves {
  const testsIn = (path: string, texts: Texts): Placed[] =>
    namedTests(path, texts.get(path) ?? "").map((test) => ({ ...test, path, text: textOf(texts.get(path)!, test) }));
  const added = sources.filter(({ status }) => status === "added").flatMap(({ path }) => testsIn(path, after));
  const lost = new Set((added.length > 0 ? sources : []).flatMap(({ path }) => {
    const kept = new Set(testsIn(path, after).map(({ name }) => name));
    return testsIn(path, before).filter(({ name }) => !kept.has(name));
  }));
  const origins = new Map<Placed, Placed>();
  for (const likeness of LIKENESSES) {
    const key = (test: Placed): string => `${extension(test.path)} ${likeness(test).replace(/\s+/g, "")}`;
    const waiting = grouped(lost, key);
    for (const test of added) {
      const origin = origins.has(test) ? undefined : waiting.get(key(test))?.shift();
      if (origin) origins.set(test, origin), lost.delete(origin);
    }
  }
  const byFile = (tests: Iterable<Placed>): [string, Placed[]][] => [
    ...grouped([...tests].sort((a, b) => a.start - b.start), ({ path }) => path),
  ];
  const left = byFile(origins.values()).map(([path, moved]): [string, string] => [
    path,
    moved.length === testsIn(path, before).length
      ? after.get(path) ?? ""
      : replaced(before.get(path)!, moved, () => ""),
  ]);
  const arrived = byFile(origins.keys()).map(([path, moved]): [string, string] => [
    path,
    replaced(after.get(path)!, moved, (test) => origins.get(test)!.text),
  ]);
  return {
    left: new Map(left),
    arrived: new Map(arrived.filter(([path, text]) => !sameContent(text, after.get(path)!))),
  };
}

function grouped(tests: Iterable<Placed>, key: (test: Placed) => string): Map<string, Placed[]> {
  const groups = new Map<string, Placed[]>();
  for (const test of tests) groups.set(key(test), groups.get(key(test)) ?? []).get(key(test))!.push(test);
  return groups;
}

/** Test files that were renamed to a path which a check names, so that it cannot run them under the old one. */
export function fileMoves(tests: readonly FileChange[], before: Texts, after: Texts, { commands }: Reached): Moves {
  const [left, arrived] = [new Map<string, string>(), new Map<string, string>()];
  const words = commands.flat().map((word) => word.replace(/^\.\/|::.*/g, ""));
  const plain = (line: string): string => line.replace(/(?<=["'])(\.\.?\/)+/g, "").trim();
  for (const { path, status } of tests) {
    if (status !== "added" || !words.some((word) => isScript(path, word))) continue;
    const now = new Map((after.get(path) ?? "").split("\n").map((line) => [plain(line), line]));
    const [closest] = tests.filter((each) => each.status === "deleted" && extension(each.path) === extension(path)).map(
      ({ path }) => {
        const lines = (before.get(path) ?? "").split("\n");
        const telling = lines.map(plain).filter((line) => /\w/.test(line));
        return { path, lines, share: telling.filter((line) => now.has(line)).length / telling.length };
      },
    ).filter(({ path, share }) => share >= 0.5 && !left.has(path)).sort((a, b) => b.share - a.share);
    if (!closest) continue;
    left.set(closest.path, "");
    // A relative path has to start from the new folder.
    const lines = closest.lines.map((line) => plain(line) === line.trim() ? line : now.get(plain(line)) ?? line);
    arrived.set(path, lines.join("\n"));
  }
  return { left, arrived };
}
