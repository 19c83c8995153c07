/** Tests that are written in a source file: Rust's test modules, Python's test functions, Vitest's blocks, and doctests. */
import { basename } from "../util/path.ts";
import { blocks, codeOf, replaced, sameContent, type Span, spansOf, textOf } from "./blocks.ts";

/** A stretch of a file that keeps its name when it moves. */
export type Named = Span & { readonly name: string };

/** The place of an item's documentation, which is empty if it has none. */
type Doc = Named & {
  /** The tests in it, without the prose. */
  readonly examples: string;
  /** What has to be written here to give the item this documentation. */
  readonly fit: (doc: string) => string;
};

const RUST_HEAD = new RegExp(
  [
    String.raw`^#\[(?:cfg\((?:test|all\((?:[^()\n]*,\s*|.*\),\s*)?test\b.*)\)|(?:\w+::)?(?:rs)?test\b.*)\]`,
    String.raw`^[ \t]*#\[cfg\((?!.*not\(test).*\btest\b.*\)\](?=(?:\s*#\[[^\]\n]*\]){0,9}\s*(?:pub\S* )?mod \w*test)`,
    String.raw`^mod tests?\b`,
  ].join("|"),
  "gm",
);
const RUST_ITEM = /(?:#\[[^\]]{0,500}\]\s*){0,9}\b(?:(?:async )?fn|const|static) (?=\w)/g;
const RUST_DOC =
  /^((?:[ \t]*\/\/!.*\r?\n)+)|^(?<!^[ \t]*\/\/\/.*\r?\n)((?:[ \t]*\/\/\/.*\r?\n)*)(?=(?:[ \t]*#\[.*\r?\n){0,9}[ \t]*(?:(?:pub\S*|async|unsafe|const) )*(?:fn|struct|enum|trait|type|mod|const|static|macro_rules!) (\w+))(?:[ \t]*#\[.*\r?\n)*.*/gm;
const PYTHON_TEST =
  /^(?:@.*\r?\n(?:[ \t)\]].*\r?\n){0,200}){0,9}(?:(?:async )?def test_|class (?:Test|\w+\(.*TestCase\))).*(?:(?:\r?\n)+[ \t)].*)*/gm;
const DOCSTRING = String.raw`([rRuU]?(?:"""[^]*?"""|'''[^]*?'''))?`;
const PYTHON_DOC = new RegExp(
  String.raw`(?:(?<![^])(?:#.*\r?\n|\r?\n)*(?![ \t]*(?:async )?(?:def|class) )|` +
    String
      .raw`^[ \t]*(?:async )?(?:def|class) (\w+)(?:.*\r?\n(?![ \t]*(?:async )?(?:def|class) )){0,50}?.*:[ \t]*(?:#.*)?(?:\r?\n)+([ \t]+)(?!\s|(?:async )?(?:def|class) ))${DOCSTRING}`,
  "gm",
);
const JS = /\.[cm]?[jt]sx?$/;

export function mayHoldTests(path: string): boolean {
  return /\.(rs|py)$/.test(path) || JS.test(path);
}

/** The stretches that hold nothing but tests, and that can stand at the end of any version of the file. */
export function testBlocks(path: string, text: string): Span[] {
  if (path.endsWith(".rs")) return blocks(text, RUST_HEAD, "rust");
  if (path.endsWith(".py")) {
    const code = text.includes("def test") ? codeOf(text, "python") : "";
    return spansOf(code.matchAll(PYTHON_TEST)).filter((span) => /def test[^]*(assert|raises)/.test(textOf(text, span)));
  }
  return JS.test(path) && text.includes("import.meta.vitest")
    ? blocks(text, /^if\s*\(\s*import\.meta\.vitest\s*\)/gm, "js")
    : [];
}

function pythonDocs(text: string): Doc[] {
  return [...text.matchAll(PYTHON_DOC)].map(({ 0: all, 1: name = "", 2: indent = "", 3: doc = "", index }) => ({
    name,
    start: index + all.length - doc.length,
    end: index + all.length,
    examples: doc.slice(0, -3).match(/^[ \t"'r]*>>>.*(?:\r?\n[ \t]*\S.*)*/gm)?.join("\n") ?? "",
    fit: (other) => doc ? other || '""' : `${other}\n${indent}`,
  }));
}

function rustDocs(text: string): Doc[] {
  return [...text.matchAll(RUST_DOC)].map(({ 1: inner, 2: outer, 3: name = "", index }) => {
    const doc = inner ?? outer!;
    const examples = doc.match(/```[^]*?```/g)?.join("\n") ?? "";
    return { name, start: index, end: index + doc.length, examples, fit: (other) => other };
  });
}

/** Items of one name, such as the methods of two classes, are told apart by their order. */
function docsOf(path: string, text: string): Doc[] {
  const seen = new Map<string, number>();
  return (path.endsWith(".py") ? pythonDocs(text) : path.endsWith(".rs") ? rustDocs(text) : []).map((doc) => (
    { ...doc, name: `${doc.name} ${seen.set(doc.name, (seen.get(doc.name) ?? 0) + 1).get(doc.name)}` }
  ));
}

function doctests(path: string, text: string): Doc[] {
  return /```|>>>/.test(text) ? docsOf(path, text).filter(({ examples }) => examples) : [];
}

/** `source` with the doctests of `tests`. An item that only one of them has is taken to have been renamed. */
export function withDoctests(path: string, source: string, tests: string): string {
  if (![source, tests].some((text) => /```|>>>/.test(text))) return source;
  const [mine, theirs] = [docsOf(path, source), docsOf(path, tests)];
  const [names, wanted] = [new Set(mine.map(({ name }) => name)), new Map(theirs.map((doc) => [doc.name, doc]))];
  const orphans = theirs.filter(({ name, examples }) => examples && !names.has(name));
  return replaced(source, mine, ({ name, examples, fit }) => {
    const other = wanted.get(name) ?? (examples ? orphans.shift() : undefined);
    return other && !sameContent(other.examples, examples) ? fit(textOf(tests, other)) : undefined;
  });
}

/** Each test in the file, and for Rust each helper and constant beside them. */
export function namedTests(path: string, text: string): Named[] {
  const spans = testBlocks(path, text).flatMap((block) =>
    path.endsWith(".rs")
      ? blocks(textOf(text, block), RUST_ITEM, "rust").map(({ start, end }) => (
        { start: block.start + start, end: block.start + end }
      ))
      : [block]
  );
  const name = JS.test(path) ? /\(\s*["'`](.*?)["'`],/ : /\b(?:fn|const|static|def|class) (?!fn )(\w+)/;
  const named = spans.map((span) => ({ ...span, name: name.exec(textOf(text, span))?.[1] ?? "" }));
  const docs = doctests(path, text).filter(({ start }) =>
    !spans.some((span) => span.start <= start && start < span.end)
  );
  return [...named, ...docs].sort((a, b) => a.start - b.start);
}

/** The part of a source file that holds its tests. */
export function inlineTests(path: string, text: string): string {
  return [...testBlocks(path, text), ...doctests(path, text)].map((span) => textOf(text, span)).join("\n");
}

const TESTING_NAME = /test|check|spec(?!i)/i;
const JS_TEST = /^(?:describe|it|test|suite|Deno\.test)(?:\.\w+)*\(\s*["'`]/m;

/** Whether a file holds tests and nothing for other code to use. `isReported` if a runner names it as a test's file. */
export function isAllTests(path: string, text: string, isReported: boolean): boolean {
  const isNamedSo = TESTING_NAME.test(basename(path));
  if (path.endsWith(".py")) {
    const tests = testBlocks(path, text);
    const offers = /^(?:async )?(?:def|class) /m.test(replaced(text, tests, () => ""));
    return tests.length > 0 ? isNamedSo || (isReported && !offers) : isReported && isNamedSo && !text.includes(">>>");
  }
  if (!JS.test(path)) return isReported && isNamedSo && !path.endsWith(".rs");
  const offers = /^export |\bexports\b.*=/m.test(text);
  return !text.includes("import.meta.vitest") && (isReported || JS_TEST.test(text)) && (isNamedSo || !offers);
}
