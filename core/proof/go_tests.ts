/** Without `-v`, Go names no test that passes or is skipped. There the packages that ran, and the text, have to answer. */
import { basename } from "../util/path.ts";
import { oneLine } from "../util/text.ts";
import { blocks, codeOf, textOf } from "./blocks.ts";
import type { Suspect } from "./excuses.ts";
import type { Texts } from "./reach.ts";
import type { TestReport } from "./runners/report.ts";
import type { Evidence } from "./trials.ts";

interface GoTest {
  readonly file: string;
  readonly test: string;
  /** `maybe` if it skips itself under a condition, or calls a helper that does. */
  readonly skips?: "always" | "maybe";
  /** What limits the builds that its file is part of. */
  readonly limits: readonly string[];
}

const SKIP = /\.Skip(?:f|Now)?\(/;
const LIMITING_PATH =
  /(?<=^|\/)(?:[_.][^/]*|testdata(?=\/))|_(?:windows|darwin|linux|\w+bsd|plan9|solaris|aix|android|ios|js|wasip1|wasm|386|amd64|arm|arm64|mips\w*|ppc64\w*|riscv64|s390x)(?=_test\.go$)/g;

function goTests(texts: Texts, { changes, reached }: Evidence): GoTest[] {
  const isShort = reached.commands.flat().some((word) => /^--?(test\.)?short\b/.test(word));
  const harmless = new RegExp(
    String.raw`if (?:runtime\.GOOS == "windows"${isShort ? "" : String.raw`|testing\.Short\(\)`}) \{[^{}]*\}`,
    "g",
  );
  const functions = changes.filter(({ path }) => path.endsWith("_test.go")).flatMap(({ path: file }) => {
    const text = (texts.get(file) ?? "").replace(harmless, "");
    const limits = [...text.match(/^\/\/(?:go:build| \+build) .*/gm) ?? [], ...file.match(LIMITING_PATH) ?? []];
    return blocks(text, /^func (?=\w+\()/gm, "go").map((span) => {
      const body = codeOf(textOf(text, span), "go");
      return { file, test: /\w+(?=\()/.exec(body)![0], body, limits };
    });
  });
  const skipping = functions.filter(({ test, body }) => !test.startsWith("Test") && SKIP.test(body));
  return functions.filter(({ test }) => /^Test(?!Main$)/.test(test)).map(({ body, ...test }) => ({
    ...test,
    skips: /^[^{]*\{[^{]*\.Skip(?:f|Now)?\(/.test(body)
      ? "always"
      : SKIP.test(body) || skipping.some((helper) => body.includes(`${helper.test}(`))
      ? "maybe"
      : undefined,
  }));
}

/** The tests in changed files that are gone, or that may be left out now. */
export function lostGoTests(evidence: Evidence): Suspect[] {
  const [old, now] = [goTests(evidence.before, evidence), goTests(evidence.after, evidence)];
  const byName = new Map(now.flatMap((each) => [[each.test, each], [`${each.file} ${each.test}`, each]]));
  const running = (all: readonly GoTest[]): GoTest[] => all.filter(({ skips }) => skips !== "always");
  const isFewer = running(now).length < running(old).length;
  return running(old).flatMap(({ file, test, skips, limits }) => {
    const kept = byName.get(`${file} ${test}`) ??
      (isFewer && !isNewTo(old, byName.get(test)) ? undefined : byName.get(test));
    const text = !kept
      ? isFewer && "no longer runs"
      : kept.skips === "always"
      ? "is now skipped"
      : kept.skips && !skips
      ? "may now be skipped, which only `go test -v` would show"
      : kept.limits.some((limit) => !limits.includes(limit)) &&
        "may now be left out of the build, which only `go test -v` would show";
    return text ? [{ file, test, text }] : [];
  });
}

/** Tells a test that moved from one of the same name in another package. */
function isNewTo(old: readonly GoTest[], kept: GoTest | undefined): boolean {
  return kept !== undefined && !old.some(({ file, test }) => file === kept.file && test === kept.test);
}

/** The packages that no longer run, though no test file left them. */
export function lostGoPackages(now: TestReport, earlier: readonly TestReport[], { changes }: Evidence): Suspect[] {
  const [old, kept] = [new Set(earlier.flatMap(({ packages = [] }) => packages)), new Set(now.packages)];
  const most = Math.max(0, ...earlier.map(({ packages = [] }) => packages.length));
  // A module that is renamed takes all its packages along.
  if (kept.size >= most && changes.some(({ path, status }) => basename(path) === "go.mod" && status !== "added")) {
    return [];
  }
  const folders = changes.filter(({ path, status }) => path.endsWith("_test.go") && status === "deleted").map(
    ({ path }) => `/${path}`.replace(/\/[^/]*$/, ""),
  );
  const isRoot = (name: string): boolean => [...old].every((other) => other.startsWith(name));
  return [...old].filter((name) =>
    !kept.has(name) && !folders.some((folder) => folder ? name.endsWith(`/${basename(folder)}`) : isRoot(name))
  ).map((name) => ({ text: `the tests of the package ${oneLine(name, 120)} no longer run` }));
}

export function addsOnlySkippedGoTests(evidence: Evidence): boolean {
  const old = goTests(evidence.before, evidence);
  const added = goTests(evidence.after, evidence).filter((test) => isNewTo(old, test));
  return added.length > 0 && added.every(({ skips }) => skips === "always");
}
