/** Files that are both source and test side, and how to take one side from one version and the other from another. */
import { basename } from "../util/path.ts";
import { isRecord } from "../util/schema.ts";
import { sameJson } from "../util/text.ts";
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
const RUST_TESTS = /^#\[(?:cfg\(test\)|(?:\w+::)?test)\](?:\s*#\[.*\])*\s*(?:[^\n{]*;|[^]*?^\})/gm;
const STRICTNESS =
  /"(strict\w*|no[A-Z]\w+|checkJs|skipLibCheck|allowUn\w+|exactOptional\w+|useUnknown\w+|suppress\w+|exclude|include|files|extends)"\s*:\s*(\[[^\]]*\]|[^,\n}]+)/g;

function alike(a: readonly string[], b: readonly string[]): boolean {
  const [first, second] = [a, b].map((parts) => parts.join("").replace(/\s+/g, ""));
  return first === second;
}

/** The test side is each stretch that a pattern matches and `keep` accepts. */
function stretches(
  ...kinds: (readonly [pattern: RegExp, keep: (match: RegExpMatchArray, tasks: ReadonlySet<string>) => boolean])[]
): Graft {
  return (source, tests, tasks) =>
    kinds.reduce((text, [pattern, keep]) => {
      const [old, wanted] = [text, tests].map((each) =>
        [...each.matchAll(pattern)].filter((match) => keep(match, tasks))
      );
      if (alike(old!.map(([part]) => part), wanted!.map(([part]) => part))) return text;
      // Each takes the place of an old one, as a Makefile's order matters. Any more go at the end.
      const ends = old!.map(({ 0: part, index }) => index + part.length);
      const kept = old!.map(({ index }, i) => text.slice(ends[i - 1] ?? 0, index) + (wanted![i]?.[0] ?? ""));
      return [kept.join("") + text.slice(ends.at(-1) ?? 0), ...wanted!.slice(old!.length).map(([part]) => part)].join(
        "\n",
      );
    }, source);
}

/** The file cannot be cut up, so all of it counts as test side if this part of it differs. */
function wholeIf(part: RegExp): Graft {
  return (source, tests) => alike(source.match(part) ?? [], tests.match(part) ?? []) ? source : tests;
}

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
    stretches([TOML_SECTION, ([part]) => TOOL_SECTION.test(part.split("]")[0]!)]),
  ],
  [
    /^((GNU)?[Mm]akefile|[Jj]ustfile)$/,
    stretches(
      [RULE, ([, name], tasks) => tasks.has(name!) && ABOUT_TESTS.test(name!) && !/[./]/.test(name!)],
      [VARIABLE, ([, name]) => ABOUT_TESTS.test(name!) || /^(SHELL|MAKEFLAGS)$/.test(name!)],
      [/^\.IGNORE\b.*/gm, () => true],
    ),
  ],
  [/\.rs$/, stretches([RUST_TESTS, () => true])],
  [/^[tj]sconfig.*\.json$/, wholeIf(STRICTNESS)],
  [/^vite\.config\.\w+$/, wholeIf(/\btest\s*:[^]*/g)],
  [/^\.npmrc$/, wholeIf(/^\s*(script-shell|ignore-scripts|node-options|if-present)\b.*/gm)],
  [/^config\.toml$/, wholeIf(/^\s*runner\s*=.*/gm)],
];

export function graftFor(path: string): Graft | undefined {
  return GRAFTS.find(([name]) => name.test(basename(path)))?.[1];
}

/** The part of a Rust file that holds its tests. */
export function rustTests(text: string): string {
  return (text.match(RUST_TESTS) ?? []).join("\n");
}
