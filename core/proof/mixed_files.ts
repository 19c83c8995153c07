/** Files that are both source and test side, and how to take one side from one version and the other from another. */
import { basename } from "../util/path.ts";
import { isRecord } from "../util/schema.ts";
import { sameJson } from "../util/text.ts";
import { blocks, replaced, sameContent, type Span, spansOf, textOf } from "./blocks.ts";
import { mayHoldTests, testBlocks, withDoctests } from "./inline_tests.ts";
import { jsonObject, RULE } from "./tasks.ts";

/** `source` with the test side of `tests`. Where that is no different, it is `source` itself. */
type Graft = (source: string, tests: string, tasks: ReadonlySet<string>) => string;

const ABOUT_TESTS = /test|spec|check|lint|verify|cover|thresh|skip|ignore|bench|^ci$/i;
const TOOL_KEYS = "jest mocha ava tap c8 nyc vitest eslintConfig eslintIgnore prettier xo test lint fmt exclude".split(
  " ",
);
const TOOL_SECTION =
  /pytest|tox|coverage|ruff|mypy|pyright|flake8|pylint|pycodestyle|black|isort|lints|^\[*test\b|profile\.test/;
const TOML_SECTION = /^\[+[\w.:" -]+\]+[^\n]*(?:\n(?!\[+[\w.:" -]+\]+[ \t\r]*(?:#.*)?$)[^\n]*)*/gm;
const VARIABLE = /^(?:export )?(\w+)[ \t]*[:?+]?=(?:.*\\\r?\n)*.*/gm;
const STRICTNESS =
  /"(strict\w*|no[A-Z]\w+|checkJs|skipLibCheck|allowUn\w+|exactOptional\w+|useUnknown\w+|suppress\w+|exclude|include|files|extends)"\s*:\s*(\[[^\]]*\]|[^,\n}]+)/g;

type Finder = (text: string, tasks: ReadonlySet<string>) => Span[];

function alike(a: readonly string[], b: readonly string[]): boolean {
  return sameContent(a.join(""), b.join(""));
}

function matching(pattern: RegExp, keep = (_: RegExpMatchArray, _tasks: ReadonlySet<string>): boolean => true): Finder {
  return (text, tasks) => spansOf([...text.matchAll(pattern)].filter((match) => keep(match, tasks)));
}

/** The test side is each stretch that one of these finds. */
function stretches(...finders: Finder[]): Graft {
  return (source, tests, tasks) =>
    finders.reduce((text, find) => {
      const [old, wanted] = [find(text, tasks), find(tests, tasks).map((span) => textOf(tests, span))];
      if (alike(old.map((span) => textOf(text, span)), wanted)) return text;
      // Each takes the place of an old one, as a Makefile's order matters. Any more go at the end.
      return [replaced(text, old, (_, i) => wanted[i] ?? ""), ...wanted.slice(old.length)].join("\n");
    }, source);
}

/** The file cannot be cut up, so all of it counts as test side if this part of it differs. */
function wholeIf(part: RegExp): Graft {
  return (source, tests) => alike(source.match(part) ?? [], tests.match(part) ?? []) ? source : tests;
}

/** Only an object that is written in place, in both versions, can be cut out. */
const viteConfig: Graft = (source, tests, tasks) => {
  const find = (text: string): Span[] => blocks(text, /\btest\s*:\s*(?=\{)/g, "js");
  const isInPlace = [source, tests].every((text) => find(text).length === 1);
  return (isInPlace ? stretches(find) : wholeIf(/\btest\s*:[^]*/g))(source, tests, tasks);
};

const manifest: Graft = (source, tests, tasks) => {
  const [mine, theirs] = [jsonObject(source), jsonObject(tests)];
  const taking = (to: unknown, from: unknown, keys: Iterable<string>): Record<string, unknown> => ({
    ...to as object,
    ...Object.fromEntries(
      [...keys].map((key) => [key, isRecord(from) && Object.hasOwn(from, key) ? from[key] : undefined]),
    ),
  });
  const grafted = taking(mine, theirs, TOOL_KEYS);
  for (const key of ["scripts", "tasks"]) {
    if (mine[key] ?? theirs[key]) grafted[key] = taking(mine[key], theirs[key], tasks);
  }
  return sameJson(grafted, mine) ? source : JSON.stringify(grafted, null, 2);
};

const GRAFTS: readonly (readonly [name: RegExp, graft: Graft])[] = [
  [/^(package|deno|composer)\.jsonc?$/, manifest],
  [
    /^(pyproject\.toml|setup\.cfg|Cargo\.toml|bunfig\.toml)$/,
    stretches(matching(TOML_SECTION, ([part]) => TOOL_SECTION.test(part.split("]")[0]!))),
  ],
  [
    /^((GNU)?[Mm]akefile|[Jj]ustfile)$/,
    stretches(
      matching(RULE, ([, name], tasks) => tasks.has(name!) && ABOUT_TESTS.test(name!) && !/[./]/.test(name!)),
      matching(VARIABLE, ([, name]) => ABOUT_TESTS.test(name!) || /^(SHELL|MAKEFLAGS)$/.test(name!)),
      matching(/^\.IGNORE\b.*/gm),
    ),
  ],
  [/^[tj]sconfig.*\.json$/, wholeIf(STRICTNESS)],
  [/^vite\.config\.\w+$/, viteConfig],
  [/^\.npmrc$/, wholeIf(/^\s*(script-shell|ignore-scripts|node-options|if-present)\b.*/gm)],
  [/^config\.toml$/, wholeIf(/^\s*runner\s*=.*/gm)],
];

/** For a file of settings, some of which are about the checks. */
export function settingsGraft(path: string): Graft | undefined {
  return GRAFTS.find(([name]) => name.test(basename(path)))?.[1];
}

export function graftFor(path: string): Graft | undefined {
  const inline: Graft = (source, tests, tasks) =>
    withDoctests(path, stretches((text) => testBlocks(path, text))(source, tests, tasks), tests);
  return settingsGraft(path) ?? (mayHoldTests(path) ? inline : undefined);
}
