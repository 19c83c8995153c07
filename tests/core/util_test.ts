/** Globs, paths, text, schemas and YAML. The cases are model-written. */
import assert from "node:assert/strict";
import { MAX_FILE_BYTES } from "../../core/util/file_limit.ts";
import { globBase, globMatcher, matchesAny } from "../../core/util/glob.ts";
import { absolute, isWithin, shortPath } from "../../core/util/path.ts";
import {
  BOOLEAN,
  describeProblems,
  INTEGER,
  loosen,
  NUMBER,
  object,
  oneOf,
  STRING,
  STRINGS,
  TEXT,
  validate,
} from "../../core/util/schema.ts";
import {
  clip,
  counted,
  didYouMean,
  digest,
  lines,
  listed,
  nearest,
  sameJson,
  shellQuote,
  tail,
} from "../../core/util/text.ts";
import { readYaml } from "../../core/util/yaml.ts";

/** Each row is the arguments, and then the answer. */
function table(fn, rows) {
  for (const row of rows) assert.deepEqual(fn(...row.slice(0, -1)), row.at(-1), JSON.stringify(row));
}

Deno.test("glob: a name matches any one glob, or its own spelling", () => {
  table(matchesAny, [
    ["a.md", ["*.txt", "*.md"], true],
    [".A.MD", ["*.md"], true],
    ["a.md", ["*.txt"], false],
    ["a.md", [], false],
    ["!a", ["!a"], true],
  ]);
  table(globBase, [["docs/adr/*.md", "docs/adr"], ["**/a", ""]]);
});

Deno.test("glob: an empty or an enormous glob matches nothing", () => {
  assert.deepEqual([globMatcher("")("a"), globMatcher("*".repeat(70_000))("a")], [false, false]);
});

Deno.test("path: absolute, within and short", () => {
  table(absolute, [["/a", "b", "/a/b"], ["/a", "/b", "/b"], ["/a", "./b//c/", "/a/b/c"], ["/a", "../..", "/"]]);
  table(isWithin, [["/a", "/a", true], ["/a/b", "/a", true], ["/a", "/", true], ["/ab", "/a", false], [
    "/b",
    "/a",
    false,
  ]]);
  table(shortPath, [["/a/b", "/a", "b"], ["/a", "/a", "."], ["/a/b", "/", "a/b"], ["/ab", "/a", "/ab"]]);
});

Deno.test("text: cutting keeps to the length, and splits no character", () => {
  table(clip, [["abc", 3, "abc"], ["abcd", 3, "ab…"], ["a😀b", 3, "a…"]]);
  table(tail, [["abc", 3, "abc"], ["abcd", 3, "…cd"], ["abcd\nef", 6, "…\nef"], ["a😀b", 3, "…b"]]);
});

Deno.test("text: lines, lists, counts and shell words", () => {
  assert.equal(lines("a", false, "", undefined, "b"), "a\n\nb");
  table(listed, [[["a", "b"], 2, "a, b"], [["a", "b", "c"], 2, "a, b and 1 more"]]);
  table(counted, [[0, "file", "0 files"], [1, "file", "1 file"], [2, "file", "2 files"]]);
  table(shellQuote, [["src/a.ts", "src/a.ts"], ["a b", "'a b'"], ["it's", "'it'\\''s'"], ["", "''"]]);
});

Deno.test("text: telling whether two things are the same", () => {
  assert.equal(digest("ab"), digest("ab"));
  assert.notEqual(digest("ab"), digest("ba"));
  table(sameJson, [[{ a: [1] }, { a: [1] }, true], [{ a: [1] }, { a: [2] }, false]]);
});

Deno.test("text: a short word may be one slip away, and a long word two", () => {
  table((word) => nearest(word, ["plan", "review"]), [
    ["PLAN", "plan"],
    ["plon", "plan"],
    ["plaan", "plan"],
    ["pln", "plan"],
    ["paln", "plan"],
    ["plum", undefined],
    ["rewiev", "review"],
    ["rewind", undefined],
  ]);
  table(didYouMean, [["pln", ["plan"], " Did you mean plan?"], ["code", ["plan"], ""]]);
});

const messages = (schema, value) => validate(schema, value).map(({ message }) => message);

Deno.test("validate: each type takes its own values and no others", () => {
  const values = ["a", " ", 1, 1.5, NaN, true, null, [], {}];
  table((schema) => values.filter((value) => validate(schema, value).length === 0), [
    [STRING, ["a", " "]],
    [TEXT, ["a"]],
    [oneOf("a", "b"), ["a"]],
    [NUMBER, [1, 1.5]],
    [INTEGER, [1]],
    [BOOLEAN, [true]],
    [STRINGS, [[]]],
    [object({}), [{}]],
    [{}, values],
  ]);
});

Deno.test("validate: a problem says what was expected and what was found", () => {
  table(messages, [
    [STRING, {}, ["expected text, found keys and values."]],
    [STRING, [], ["expected text, found a list."]],
    [INTEGER, "1", ['expected a whole number, found "1".']],
    [oneOf("plan", "code"), "pln", ['expected one of plan, code, found "pln". Did you mean plan?']],
    [oneOf("plan", "code"), 1, ["expected one of plan, code, found 1."]],
  ]);
});

Deno.test("validate: keys that are missing, unknown or wrong inside", () => {
  const open = object({ name: TEXT }, { tags: STRINGS });
  const closed = { ...open, additionalProperties: false };
  table((schema, value) => describeProblems(validate(schema, value)), [
    [open, { name: "a", tags: undefined, more: 1 }, ""],
    [open, {}, "name: is missing."],
    [open, { name: "a", tags: ["b", 1] }, "tags.1: expected text, found 1."],
    [closed, { name: "a", tag: [] }, "tag: unknown key. Did you mean tags?"],
    [closed, { name: "a", constructor: 1 }, "constructor: unknown key. Expected one of name, tags."],
    [{ type: "object", additionalProperties: STRING }, { a: 1 }, "a: expected text, found 1."],
    [{ required: ["a"] }, null, ""],
  ]);
  assert.equal(validate(STRINGS, Array(50).fill(1)).length, 10);
});

Deno.test("loosen: reads a value as a person means it", () => {
  const schema = object({}, { tags: STRINGS, kind: oneOf("a") });
  table(loosen, [
    [STRINGS, null, []],
    [STRINGS, "a", ["a"]],
    [STRINGS, ["a"], ["a"]],
    [STRING, "A", "A"],
    [STRING, null, undefined],
    [oneOf("a"), "A", "a"],
    [oneOf("a"), 1, 1],
    [schema, null, {}],
    [schema, "a", "a"],
    [schema, { tags: "a", kind: "A", more: null }, { tags: ["a"], kind: "a", more: null }],
  ]);
});

const FILE = object({}, { name: TEXT, tags: STRINGS, limit: object({ max: INTEGER }, { name: TEXT }) });
const faults = (text) => readYaml(text, "a.yaml", FILE).faults;

Deno.test("readYaml: a fault names its file, line and key", () => {
  table(faults, [
    ["name: a\ntags: b", []],
    ["- a", ["a.yaml:1: expected keys and values, found a list."]],
    ["tags: [a]\nname:\n  1", ["a.yaml:2: name: expected text, found 1."]],
    ["more: name\nname: 1", ["a.yaml:2: name: expected text, found 1."]],
    ["limit:\n  max: 1\n  name: a\nname: 1", ["a.yaml:4: name: expected text, found 1."]],
    ["name: a\nlimit:\n  max: 1\n  name: 1", ["a.yaml:4: limit.name: expected text, found 1."]],
    ["name: a\nlimit:\n  name: b", ["a.yaml:2: limit.max: is missing."]],
    ["tags:\n  - a\n  - 1", ["a.yaml:3: tags.1: expected text, found 1."]],
    ["tags:\n  - a\n  - [b]", ["a.yaml:3: tags.1: expected text, found a list."]],
    ["more: &n 1\ntags:\n  - a\n  - *n", ["a.yaml:4: tags.1: expected text, found 1."]],
  ]);
});

Deno.test("readYaml: what is not one small document is refused", () => {
  table(faults, [
    ["name: a\n---\n", []],
    ["name: a\n---\nname: b", ["a.yaml: expected one YAML document, found 2."]],
    ["limit:\n\tmax: 1", ["a.yaml:2: indent with spaces, not tabs: max: 1"]],
  ]);
  assert.match(faults("name: a\nname: b")[0], /^a\.yaml:2: duplicated .*: name: b$/);
  assert.deepEqual(faults("#".repeat(MAX_FILE_BYTES + 1)), ["a.yaml: the file is over 1 MB."]);
});
