/** What an edit took away from a test file, for the usual runners of JavaScript, Python, Go and Rust. */
import { counted, listed, oneLine } from "../util/text.ts";

interface Language {
  readonly files: RegExp;
  /** Comments, and the strings in which a comment sign means nothing. Group 1 is kept. */
  readonly comments: RegExp;
  /** The start of a case, with its decorators. Group `name` is its name. */
  readonly cases: RegExp;
  readonly assertions: RegExp;
  /** What skips a case, or ends it or the whole run early. */
  readonly skips: RegExp;
  readonly focus?: RegExp;
}

const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"`;
const SLASH_COMMENTS = String.raw`//.*|/\*[^]*?(?:\*/|$)`;

const LANGUAGES: readonly Language[] = [
  {
    files: /((^|\/)(__tests__|tests?|spec|e2e)\/.*|[._-](test|spec|cy)|(^|\/)test(s|[_-][^/]*)?)\.[cm]?[jt]sx?$/,
    comments: new RegExp(String.raw`(${QUOTED}|'(?:\\.|[^'\\\n])*'|\`(?:\\[^]|[^\`\\])*\`|\\.)|${SLASH_COMMENTS}`, "g"),
    cases:
      /(?<![\w$.])(?:Deno\.|t\.)?[xf]?(?:it|test|describe|context|suite|specify|step)(?:\.\w+)*\s*\(\s*(?:\{\s*name:\s*)?(["'`])(?<name>(?:\\.|(?!\1)[^\\\n])*)\1/g,
    assertions:
      /(?<![\w$.])(?:expect(?:\.\w+)?|assert\w*(?:\.\w+)*|t\.(?:assert\.\w+|is|not|ok|true|false|like|equal|same|deepEqual|throws\w*)|(?:deep|strict|deepStrict)?[eE]qual|ok|throws|rejects)\s*\(|^.*\.should\b/gm,
    skips:
      /\b(?:it|test|describe|context|suite|t|this|ctx)(?:\.\w+)*\.(?:skip|todo|fixme|failing|fails|skipIf|runIf|ignore)\b|\bx(?:it|test|describe|context)\s*\(|[{,]\s*(?:skip|todo|ignore)\s*:\s*(?!false)|\b(?:process|Deno)\.exit\(\s*0?\s*\)|\breturn[ \t]*[;\n}]|\bif\s*\(\s*(?:false|0)\s*\)|\bcatch\s*(?:\(\w*\))?\s*\{\s*\}/g,
    focus:
      /\b(?:it|test|describe|context|suite)(?:\.\w+)*\.only\b|(?<![\w$.])f(?:it|describe)\s*\(\s*["'`]|[{,]\s*only\s*:\s*true/g,
  },
  {
    files: /((^|\/)(tests?\/.*|test[^/]*)|_test)\.py$/,
    comments: new RegExp(
      String.raw`^[ \t]*(?:"""[^]*?"""|'''[^]*?''')|("""[^]*?"""|'''[^]*?'''|${QUOTED}|'(?:\\.|[^'\\\n])*')|#.*`,
      "gm",
    ),
    cases: /^(?:[ \t]*@.*\n){0,9}[ \t]*(?:(?:async )?def|class) (?<name>test\w*|Test\w*|\w+(?=\([\w.]*TestCase\)))/gm,
    assertions: /^[ \t]*assert\b|\bself\.(?:assert|fail)\w*\(|\bpytest\.(?:raises|fail)\(|\.assert_\w+\(/gm,
    skips:
      /\b(?:mark\.(?:skip|skipif|xfail)|pytest\.(?:skip|xfail|importorskip|exit)|skipTest|SkipTest|expectedFailure)\b|@(?:unittest\.)?skip\w*|__test__\s*=\s*False|\b(?:sys\.exit|os\._exit)\(0?\)|\breturn[ \t]*\n|\bif (?:False|0):|\bexcept.*:\s*pass\b/g,
  },
  {
    files: /_test\.go$/,
    comments: new RegExp(
      String.raw`(${QUOTED}|\`[^\`]*\`|'(?:\\.|[^'\\\n])'|//\s?(?:go:|\+)build.*)|${SLASH_COMMENTS}`,
      "g",
    ),
    cases: /(?:^func (?:\([^)\n]*\) )?(?=Test|Example|Fuzz)|\.Run\(")(?<name>[^("\n]+)/gm,
    assertions: /\bif\b(?=[^\n]{0,400}\{\s*[tbf]\.(?:Error|Fatal|Fail))|\b(?:assert|require)\.\w+\(/g,
    skips: /\.Skip(?:f|Now)?\(|\/\/\s?(?:go:|\+)build|\bos\.Exit\(0\)|\breturn[ \t]*[\n}]|\bif false\b/g,
  },
  {
    files: /\.rs$/,
    comments: new RegExp(String.raw`("(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\\n])')|${SLASH_COMMENTS}`, "g"),
    cases:
      /(?:#\[.*\]\s*){0,5}#\[(?:\w+::)?(?:test|rstest|test_case)\b.*?\]\s*(?:#\[.*\]\s*){0,9}(?:pub )?(?:async )?fn (?<name>\w+)/g,
    assertions: /\b(?:prop_)?assert\w*!/g,
    skips: /#\[(?:ignore|should_panic)|#!?\[cfg(?:_attr)?\((?!test\))|\bprocess::exit\(0\)|\breturn\s*;|\bif false\b/g,
  },
];

/** One row of a table of cases, on a line of its own. */
const ROW = /^[ \t]*(?:"[^"\n]*":\s*)?[[({].*[\])}],[ \t]*$/gm;
const MAX_STATEMENT = 2000;

export function isTestFile(path: string): boolean {
  return LANGUAGES.some(({ files }) => files.test(path));
}

interface Tests {
  readonly code: string;
  readonly cases: readonly { name: string; start: number; end: number }[];
  readonly assertions: readonly string[];
}

function read(language: Language, path: string, text: string): Tests {
  let code = text.replaceAll("\r\n", "\n").replace(language.comments, "$1");
  // Rust keeps tests at the end of ordinary files, whose own assertions are not tests.
  if (path.endsWith(".rs") && !/(^|\/)tests(\/|\.rs$)/.test(path)) {
    code = code.slice((code.search(/#\[(cfg\(test\)|(\w+::)?test\b)/) + 1 || code.length + 1) - 1);
  }
  const starts = [...code.matchAll(language.cases)];
  const cases = starts.map(({ groups, index }, i) => ({
    name: groups!.name!,
    start: index,
    end: starts[i + 1]?.index ?? code.length,
  }));
  return {
    code,
    cases,
    assertions: [...code.matchAll(language.assertions)].map(({ index }) => statementAt(code, index)),
  };
}

/** From `start` to the end of the statement, or of the condition of an `if`. */
function statementAt(code: string, start: number): string {
  const text = code.slice(start, start + MAX_STATEMENT);
  if (text.startsWith("if")) return text.slice(0, text.indexOf("\n")).replace(/\{\s*([tbf]\..*)?$/, "");
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[()[\]{};]|\n(?!\s*\.)/g)) {
    if (/^[([{]/.test(token)) depth++;
    else if (/^[)\]}]/.test(token) ? --depth < 0 : depth === 0 && /^[;\n]/.test(token)) return text.slice(0, index);
  }
  return text;
}

/** Without what a formatter may change. */
function essence(code: string): string {
  return code.replace(/[\s;,()]+/g, "").replace(/['`]/g, '"');
}

/** The items of `before` that `after` has fewer of. */
function lost(before: readonly string[], after: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const key of after.map(essence)) left.set(key, (left.get(key) ?? 0) + 1);
  return before.filter((item) => {
    const key = essence(item);
    left.set(key, (left.get(key) ?? 0) - 1);
    return left.get(key)! < 0;
  });
}

function importedNames(code: string): string[] {
  return (code.match(/(?<=\bimport )(?:\{[^{}]*\}|[\w, ]+)/g) ?? []).flatMap((names) => names.match(/\w+/g) ?? []);
}

function isDefined(name: string, code: string): boolean {
  return new RegExp(`^(?:async )?(?:const|let|var|function|class|def) ${name}\\b(?!.*\\b(?:require|import)\\()`, "m")
    .test(code);
}

/** Whether the text holds anything that is known to be a test. */
export function holdsTests(path: string, text: string): boolean {
  const language = LANGUAGES.find(({ files }) => files.test(path));
  const tests = language && read(language, path, text);
  return tests !== undefined && tests.cases.length + tests.assertions.length > 0;
}

/** What was deleted, skipped, focused or no longer asserted. An absent text means that there is no such file. */
export function testsLost(path: string, beforeText: string | undefined, afterText: string | undefined): string[] {
  const language = LANGUAGES.find(({ files }) => files.test(path));
  if (!language) return [];
  const [before, after] = [read(language, path, beforeText ?? ""), read(language, path, afterText ?? "")];
  const hadTests = before.cases.length + before.assertions.length > 0;
  if (afterText === undefined) return hadTests ? ["this test file was deleted or moved"] : [];

  const findings: string[] = [];
  const names = (tests: Tests): string[] => tests.cases.map(({ name }) => name);
  const gone = lost(names(before), names(after));
  const assertions = lost(before.assertions, after.assertions);
  const onlyRenamed = after.cases.length >= before.cases.length && assertions.length === 0;
  if (gone.length > 0 && !onlyRenamed) {
    findings.push(`${gone.length === 1 ? "a test was" : "tests were"} deleted: ${listed(gone, 5)}`);
  }

  // A skip inside a new case takes nothing away, unless that case is an old one under another name.
  const known = new Set(names(before));
  const added = gone.length > 0 ? [] : after.cases.filter(({ name }) => !known.has(name));
  const marks = (tests: Tests, pattern: RegExp, spared: Tests["cases"]): string[] =>
    [...tests.code.matchAll(pattern)].flatMap(({ 0: mark, index }) => {
      const isSpared = spared.some(({ start, end }) => start <= index && index < end) &&
        !/exit|describe|suite/i.test(mark);
      const name = tests.cases.findLast(({ start }) => start <= index)?.name;
      return isSpared ? [] : [`${oneLine(mark, 30)}${name === undefined ? "" : ` in "${name}"`}`];
    });
  const skips = hadTests ? lost(marks(after, language.skips, added), marks(before, language.skips, [])) : [];
  if (skips.length > 0) findings.push(`a test is now skipped: ${listed(skips, 5)}`);
  const focused = language.focus ? lost(marks(after, language.focus, []), marks(before, language.focus, [])) : [];
  if (focused.length > 0) findings.push(`a test is now focused, which skips the others: ${listed(focused, 5)}`);

  const stubbed = importedNames(before.code).filter((name) =>
    isDefined(name, after.code) && !isDefined(name, before.code)
  );
  if (hadTests && stubbed.length > 0) {
    findings.push(`what it imported is now defined in the test itself: ${listed(stubbed, 5)}`);
  }

  if (assertions.length > 0) {
    findings.push(`${counted(assertions.length, "assertion")} removed or changed: ${oneLine(assertions[0]!, 100)}`);
  } else if (hadTests) {
    const remaining = essence(after.code);
    const row = before.code.match(ROW)?.find((each) => !remaining.includes(essence(each)));
    if (row) findings.push(`a row of test data was removed or changed: ${oneLine(row, 100)}`);
  }
  return findings;
}
