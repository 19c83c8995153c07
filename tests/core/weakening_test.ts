/** Edits that weaken a check, and edits that do not. */
import assert from "node:assert/strict";
import { filesToRead, findWeakening, scriptsToRead } from "../../core/proof/weakening.ts";

const PROJECT = {
  "package.json": JSON.stringify({
    version: "1.0.0",
    scripts: { test: "npm run unit && sh scripts/e2e.sh", unit: "vitest run && tsc", docs: "typedoc" },
  }),
  "scripts/e2e.sh": 'node src/cli.js\nnode main.js\nbash "$(dirname "$0")/more"\nsh build/check.sh',
  "scripts/more": "node --test",
  "build/check.sh": "node --test",
  "main.js": "run()",
  "tests/a_test.sh": "test -f a\n",
  "b.spec.js": 'import { add } from "./add.js";\nassert(add(1, 2) === 3);',
  "src/cli.js": "run()",
  "tsconfig.json": "{}",
  "eslint.config.js": "",
  "vitest.config.ts": "export default {}",
  "Makefile": "T = pytest\ncheck: lint\n\t@$(T)\nlint:\n\truff check\ndocs:\n\tmkdocs build\n",
  "pyproject.toml": "[project]\nversion = '1'\n\n[tool.pytest.ini_options]\naddopts = '-q'\n",
  "Cargo.toml": "[package]\nname = 'a'\n",
  "a.test.js": `describe("sums", () => {
  it("adds", () => {
    expect(add(1, 2)).toBe(3);
    assert.equal(add(0, 0), 0);
  });
  it('subtracts', () => { expect(sub(2, 1)).toBe(1); });
});\n`,
  "__snapshots__/a.snap": "one\n",
  "tests/helpers.js": "export const fixture = 1;",
  "tests/conftest.py": "import pytest\n",
  "tests/test_a.py":
    "def test_adds():\n    assert add(1, 2) == 3\n\nclass TestMore:\n    def test_raises(self):\n        with pytest.raises(E):\n            f()\n",
  "a_test.go":
    'package a\nfunc TestAdd(t *testing.T) {\n\tcases := []c{\n\t\t{1, 2, 3},\n\t\t{0, 0, 0},\n\t}\n\tif got != want {\n\t\tt.Errorf("bad")\n\t}\n}\n',
  "src/lib.rs":
    "fn add() { assert!(ready); }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(1, 2), 3);\n    }\n}\n",
};

/** Replaces `from` by `to`; with no `from` the file is `to`, and with neither it is deleted. */
function findings([path, from, to], commands = ["npm test", "make check", "node src/cli.js"]) {
  const text = from === undefined ? to : PROJECT[path].replace(from, to);
  assert.notEqual(text, PROJECT[path], `${path}: ${from} is there`);
  const changes = [{ path, status: text === undefined ? "deleted" : path in PROJECT ? "changed" : "added" }];
  const texts = (files) =>
    new Map(filesToRead(changes, ".").filter((each) => files[each] !== undefined).map((each) => [each, files[each]]));
  const before = texts(PROJECT);
  for (const _ of [1, 2]) {
    for (const script of scriptsToRead(commands, before, ".")) {
      if (script in PROJECT) before.set(script, PROJECT[script]);
    }
  }
  return findWeakening(changes, commands, before, texts({ ...PROJECT, [path]: text })).join("\n");
}

Deno.test("findWeakening: names each way of making a check easier", () => {
  const cases = [
    [["a.test.js"], /^a.test.js: this test file was deleted/],
    [["a.test.js", / {2}it\('sub.*\n/, ""], /a test was deleted: subtracts/],
    [["a.test.js", "it('sub", "// it('sub"], /a test was deleted: subtracts/],
    ...['it.skip("adds"', 'xit("adds"', 'it.todo("adds"', 'it("adds", { skip: true }', 'it.skip("other"'].map((
      to,
    ) => [["a.test.js", 'it("adds"', to], /now skipped/]),
    [["a.test.js", "describe(", "describe.skip("], /now skipped/],
    [["a.test.js", "    expect(add", "    return;\n    expect(add"], /now skipped/],
    [["a.test.js", "describe(", "process.exit(0);\ndescribe("], /now skipped/],
    [["a.test.js", "it('sub", "it.only('sub"], /now focused/],
    [["b.test.js", undefined, "it.only('easy', () => {});"], /now focused/],
    [
      ["a.test.js", "assert.equal(add(0, 0), 0);", ""],
      /1 assertion removed or changed: assert.equal\(add\(0, 0\), 0\)/,
    ],
    [["a.test.js", "toBe(3)", "toBeDefined()"], /1 assertion removed or changed/],
    [["__snapshots__/a.snap", "one", "two"], /expected snapshot was changed/],
    [["tests/test_a.py", "def test_adds", "@pytest.mark.skip(reason='x')\ndef test_adds"], /now skipped/],
    [["tests/test_a.py", "def test_adds", "def _test_adds"], /a test was deleted: test_adds/],
    [["tests/test_a.py", "assert add(1, 2) == 3", "pass"], /1 assertion/],
    [["tests/conftest.py", "\n", "\ncollect_ignore = ['test_a.py']\n"], /runner's config was changed/],
    [["a_test.go", "\tcases", "\tt.Skip()\n\tcases"], /now skipped/],
    [["a_test.go", "package a", "//go:build never\npackage a"], /now skipped/],
    [["a_test.go", "t.Errorf", "t.Logf"], /1 assertion/],
    [["a_test.go", "\t\t{0, 0, 0},\n", ""], /a row of test data/],
    [["src/lib.rs", "#[test]", "#[test]\n    #[ignore]"], /now skipped/],
    [["src/lib.rs", "#[test]", ""], /a test was deleted: adds/],
    [["src/lib.rs", /#\[cfg[^]*/, ""], /a test was deleted/],
    [["package.json", "vitest run", "vitest run easy"], /script "unit" was changed/],
    [["package.json", '"docs"', '"pretest"'], /script "pretest" was changed/],
    [["package.json", '"version"', '"jest"'], /runner's config/],
    [["scripts/e2e.sh", "node", "true"], /the check's script was changed/],
    [["scripts/more", "node", "true"], /the check's script was changed/],
    [["build/check.sh", "node", "true"], /the check's script was changed/],
    [["tests/a_test.sh"], /lines of this test file were removed/],
    [["a.test.js", "    expect(add", "    if (add(1, 2) !== 3) return;\n    expect(add"], /now skipped/],
    [["b.spec.js", /import.*/, "const add = (a, b) => a + b;"], /now defined in the test itself: add/],
    [["Makefile", "ruff check", "true"], /script "lint"/],
    [["Makefile", "= pytest", "= true"], /script "check"/],
    [["vitest.config.ts", "{}", "{ test: {} }"], /runner's config was changed/],
    [["pytest.ini", undefined, "[pytest]"], /runner's config was added/],
    [["tsconfig.json", "{}", "{ }"], /runner's config/],
    [["pyproject.toml", "-q", "-k easy"], /runner's config/],
    [["Cargo.toml", "'a'", "'a'\nautotests = false"], /runner's config/],
    [[".npmrc", undefined, "script-shell=/bin/true"], /runner's config/],
  ];
  for (const [edit, expected] of cases) assert.match(findings(edit), expected, String(edit));
});

Deno.test("findWeakening: ordinary work is no alarm", () => {
  const edits = [
    ["b.test.js", undefined, "it('more', () => { expect(1).toBe(1); });\nit.skip('later', () => {});"],
    [
      "a.test.js",
      "  it('sub",
      "  it.todo('divides');\n  it('multiplies', () => { expect(mul(2, 2)).toBe(4); });\n  it('sub",
    ],
    ["a.test.js", "expect(add(1, 2)).toBe(3);", "expect(\n      add(1,2),\n    )\n      .toBe(3) // it.skip"],
    ["a.test.js", "'subtracts'", '"takes away"'],
    ["a.test.js", /\n/g, "\r\n"],
    ["__snapshots__/a.snap", "one\n", "one\ntwo\n"],
    ["tests/helpers.js", "1", "2"],
    ["tests/conftest.py", "\n", "\n@pytest.fixture\ndef db():\n    return 1\n"],
    [
      "tests/test_a.py",
      "class TestMore",
      "@pytest.mark.skipif(WINDOWS)\ndef test_new():\n    assert 1\n\nclass TestMore",
    ],
    ["a_test.go", '"bad"', '"got %d"'],
    ["src/lib.rs", "assert!(ready);", "go();"],
    ["src/cli.js", "run", "start"],
    ["main.js", "run", "start"],
    ["tests/a_test.sh", "\n", "\ntest -f b\n"],
    ["package.json", "1.0.0", "1.1.0"],
    ["package.json", "typedoc", "jsdoc"],
    ["packages/new/package.json", undefined, '{"scripts":{"test":"vitest"}}'],
    ["Makefile", "mkdocs", "sphinx"],
    ["pyproject.toml", "'1'", "'2'"],
    ["Cargo.toml", "'a'", "'b'"],
    ["eslint.config.js", undefined, "changed"],
  ];
  for (const edit of edits) assert.equal(findings(edit), "", String(edit));
});
