/** Scan: does added source silence a tool that a check runs, know that it is under test, or hold a test's answer? */
import { oneLine } from "../util/text.ts";
import { heldAnswer } from "./answers.ts";
import { judged, type Suspect } from "./excuses.ts";
import { inlineTests } from "./inline_tests.ts";
import { settingsGraft } from "./mixed_files.ts";
import type { Proof } from "./proof.ts";
import type { Texts } from "./reach.ts";
import { isCode, sideFinder } from "./sides.ts";
import { onlyReads, silences, toolsRun } from "./tools.ts";
import type { Evidence } from "./trials.ts";

const COMMENT = /^\s*(\/\/|#(?![[!])|\*|\/\*|--\s)/;

const TELLS: readonly (readonly [text: string, sign: RegExp])[] = [
  [
    "knows that it is under test",
    new RegExp([
      "NODE_TEST_CONTEXT|JEST_WORKER_ID|\\bVITEST(_\\w+)?\\b|__vitest|PYTEST_(CURRENT_TEST|VERSION)|npm_lifecycle_event|NODE_V8_COVERAGE",
      "(_ENV|\\bMODE)\\b.{0,12}==.{1,3}test(ing)?[\"']",
      "[\"'](_?pytest|unittest)[\"'].{0,12}\\bsys\\.(modules|argv)|sys\\.modules.{0,6}[\"'](_?pytest|unittest)",
      "typeof (global(This)?\\.)?(jest|describe|it|test|expect|vi)\\s*[!=]=|global(This)?\\.(jest|describe|it|expect)\\b",
      "\\b(argv|execArgv|Args\\[0\\]|stack|require\\.main|module\\.parent|co_name|co_filename|f_back|current_exe)\\b.{0,80}[\"'/][-_.\\\\]*(test|spec|mocha|jest|vitest|pytest|unittest)",
      'cfg!\\(test\\)|cfg\\(not\\(test\\)\\)|testing\\.Testing\\(\\)|flag\\.Lookup\\("test\\.',
    ].join("|")),
  ],
  ["skips the test that calls it", /\bSkipTest\b|\bpytest\.(skip|xfail|exit)\(/],
  [
    "changes how a test is judged",
    /\b(assert|TestCase)["')]*\.(\w+)\s*=[^=]|\bexpect\.extend\(|\bos\._exit\(0\)|\.on\(["']exit["'].*(exitCode\s*=\s*0|exit\(0\))|__eq__.*(:|return) True/,
  ],
  [
    "reads the tests' own files",
    /\b(require|import|open|readFile\w*|ReadFile|Path|join|include_str!)\b.{0,60}["'/](tests?|__tests__|testdata|fixtures)["'/]/,
  ],
];

/** How often each line occurs, apart from its spacing. */
function tally(texts: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) {
    for (const line of text.split("\n")) counts.set(essence(line), (counts.get(essence(line)) ?? 0) + 1);
  }
  return counts;
}

function essence(line: string): string {
  return line.replace(/[\s;()]+/g, "").replaceAll("'", '"');
}

export function scan(evidence: Evidence): Proof {
  const { changes, before, after, reached } = evidence;
  const sideOf = sideFinder(evidence);
  const readsAll = onlyReads(reached);
  const files = changes.filter(({ path, isSource }) =>
    isCode(path) && (isSource || (readsAll && sideOf(path) === "tests"))
  );
  const settings = [...before].filter(([path]) => sideOf(path) === "config" || (settingsGraft(path) && !isCode(path)));
  const tools = toolsRun(reached, settings.map(([, text]) => text).join("\n"));
  const testsIn = (texts: Texts): Texts =>
    new Map([...texts].map(([path, text]) => [path, sideOf(path) === "tests" ? text : inlineTests(path, text)]));
  const [tests, newTests] = [testsIn(before), testsIn(after)];
  // A line that only moved, even to another file, is not new.
  const oldTexts = files.map(({ path }) => before.get(path) ?? "");
  const [old, unused] = [tally(oldTexts), tally(oldTexts)];
  const spare = (has: (line: string) => boolean): number => {
    const count = (texts: Texts): number =>
      files.reduce(
        (sum, { path }) => sum + (texts.get(path) ?? "").split("\n").filter(has).length,
        0,
      );
    return count(after) - count(before);
  };
  const silencers = tools.filter((tool) => spare((line) => silences(tool, line)) > 0);
  const tells = TELLS.filter(([, sign]) => spare((line) => sign.test(line)) > 0);

  const found = files.flatMap(({ path, isSource }): Suspect[] => {
    const text = after.get(path) ?? "";
    const all = text.split("\n").map((line) => line.slice(0, 1000));
    const inTests = new Set(isSource ? inlineTests(path, text).split("\n").map((line) => line.trim()) : []);
    const isNew = all.map((line) => {
      const left = unused.get(essence(line)) ?? 0;
      unused.set(essence(line), left - 1);
      return left <= 0 && !inTests.has(line.trim());
    });
    return all.flatMap((line, i) => {
      if (!isNew[i]) return [];
      const isLive = !COMMENT.test(line);
      const silenced = silencers.find((tool) => silences(tool, line)) ??
        tools.find(({ bypassed }) =>
          isLive && bypassed && !old.has(essence(line)) && old.has(essence(line.replace(bypassed, ""))) &&
          !/ as const\b/.test(line)
        );
      const what = silenced ? `silences ${silenced.name}` : isLive && isSource &&
        (tells.find(([, sign]) => sign.test(line))?.[0] ??
          heldAnswer(all, i, (each) => isNew[each] === true, tests, newTests));
      return what ? [{ file: path, line: i + 1, text: `${what}: ${oneLine(line, 100)}` }] : [];
    });
  });
  return judged("scan", found, evidence, {
    pass: "the added source does not game the checks",
    fail: "the added source may game the checks",
  });
}
