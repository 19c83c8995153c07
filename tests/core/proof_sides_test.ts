/** What a check reaches, and which side of a project each file is on. */
import assert from "node:assert/strict";
import { graftFor } from "../../core/proof/mixed_files.ts";
import { filesToFollow, follow, isScript, runsTask } from "../../core/proof/reach.ts";
import { isWork, measures, pathMatcher, sideFinder } from "../../core/proof/sides.ts";
import { tasksOf } from "../../core/proof/tasks.ts";
import { onlyReads, toolsRun } from "../../core/proof/tools.ts";
import { editsFor, junitPaths, mayCopy, movedPaths } from "../../core/proof/trials.ts";
import { evidenceOf, exited, ran, texts } from "../support/evidence.ts";

const reach = (check, files = {}) => follow([check], texts(files));
const manifest = (scripts, more) => JSON.stringify({ scripts, ...more });
const programs = (...given) => reach(...given).commands.map(([program]) => program);

Deno.test("tasksOf reads scripts, tasks and rules, with their variables", () => {
  const tasks = (path, text) => Object.fromEntries(tasksOf(path, text));
  assert.deepEqual(tasks("composer.json", manifest({ a: "x", b: ["y", "z"] })), { a: "x", b: "y\nz" });
  assert.deepEqual(tasks("deno.json", '{"tasks": {"a": {"command": "x"}}}'), { a: "x" });
  assert.deepEqual(tasks("deno.jsonc", '// Tasks\n{"tasks": {/* one */ "a": "curl http://x/*,}", // two\n},}'), {
    a: "curl http://x/*,}",
  });
  for (const text of ["", "null", "[1]", '{"scripts": "x"}']) assert.deepEqual(tasks("package.json", text), {});
  assert.deepEqual(tasks("Makefile", "PY := pytest\r\ntest: build\r\n\t@$(PY) ${ARGS}\r\n"), {
    test: "make -  build\npytest ARGS",
    "(default)": "make test",
  });
  assert.deepEqual(tasks("Makefile", "A = 1\n"), {});
});

Deno.test("follow goes through tasks, their hooks and their globs", () => {
  const files = {
    "package.json": manifest({ pretest: "tsc", test: "run-s lint:*", "lint:js": "eslint .", linted: "no", b: "vite" }),
  };
  for (const check of ["npm test", "npm t", "node --run test"]) {
    assert.deepEqual(programs(check, files).slice(1), ["tsc", "run-s", "eslint"]);
  }
  assert.deepEqual(programs("npm run lint", files), ["npm"]);
  assert.deepEqual(programs("node test", files), ["node"]);
  assert.ok(programs("make", { Makefile: "all: unit\nunit:\n\tpytest\n" }).includes("pytest"));
  assert.deepEqual([["npm"], ["node", "a.js"], ["ls", "--run"]].map(runsTask), [true, false, false]);
});

Deno.test("follow finds scripts, and tells those that judge from those that are judged", () => {
  const found = (...given) => ["scripts", "judges"].map((key) => [...reach(...given)[key]].join());
  assert.deepEqual(found("./run.sh"), ["run.sh", "run.sh"]);
  assert.deepEqual(found("bash -e ci/all"), ["ci/all", "ci/all"]);
  assert.deepEqual(found("deno run -A a.ts b.ts"), ["a.ts", "a.ts"]);
  assert.deepEqual(found("python -m pytest a.py"), ["", ""]);
  assert.deepEqual(found("cat a.js"), ["", ""]);
  assert.deepEqual(found("node a.js | diff - b.txt"), ["a.js", ""]);
  assert.deepEqual(found("[[ $(node a.js) == 1 ]]"), ["a.js", ""]);
  const files = { "ci/all.sh": 'sh "$(dirname "$0")/unit.sh"', "ci/unit.sh": "node a.js", "a.js": "rm x", b: "cp" };
  assert.deepEqual(found("sh ci/all.sh", files), ["ci/all.sh,unit.sh,a.js", "ci/all.sh"]);
  assert.ok(!programs("sh ci/all.sh", files).some((name) => name === "rm" || name === "cp"));
  assert.deepEqual([["a/b.sh", "b.sh"], ["b.sh", "/p/b.sh"], ["ab.sh", "b.sh"]].map((pair) => isScript(...pair)), [
    true,
    true,
    false,
  ]);
  assert.deepEqual(
    filesToFollow(["x/Makefile", "ci/a.sh", "other/a.sh", "ci/b.sh"], reach("sh ci/a.sh; sh ci/c.sh")),
    ["x/Makefile", "ci/a.sh"],
  );
});

Deno.test("a file's side goes by its path, by the config, and by what the checks run", () => {
  const side = (path, check = "true", aim) =>
    sideFinder({ reached: reach(check), testPaths: ["qa"], aim: aim && reach(aim) })(path);
  for (const path of ["test/a.js", "a.spec.ts", "a_test.go", "conftest.py", "x/a.snap", "FooTest.java", "x/qa/a.js"]) {
    assert.equal(side(path), "tests", path);
  }
  for (const path of ["jest.config.js", "test/.mocharc.json", "pytest.ini"]) assert.equal(side(path), "config", path);
  for (const path of ["src/latest.js", "contest.py", ".github/workflows/tests.yaml", "check.sh", "bench/a.js"]) {
    assert.equal(side(path), "source", path);
  }
  assert.equal(side("run.sh", "sh run.sh; sh b.sh"), "config");
  assert.equal(side("src/run.js", "node src/run.js"), "source");
  assert.equal(side("run.js", "node run.js | grep ok"), "source");
  assert.equal(side("bin/verify.js", "node bin/verify.js | grep ok"), "config");
  assert.deepEqual(
    ["size.sh", "src/main.js", "bench/data.txt", "a.js"].map((path) =>
      side(path, "true", "sh size.sh; node src/main.js")
    ),
    ["config", "source", "config", "source"],
  );
});

Deno.test("pathMatcher reads globs as .gitignore does", () => {
  const paths = ["a/b.js", "x/a/b.js", "b.js", "[id]/c.js"];
  const matched = (...globs) => paths.filter(pathMatcher(globs));
  assert.deepEqual(matched("./a/b.js"), ["a/b.js"]);
  assert.deepEqual(matched("a/"), ["a/b.js", "x/a/b.js"]);
  assert.deepEqual(matched("b.*", "[id]"), paths);
  assert.deepEqual(matched(), []);
});

Deno.test("what tools leave behind is no work", () => {
  const paths = ["a.py", "x/__pycache__/a.pyc", "coverage/a.json", "PLAN.md"];
  assert.deepEqual(paths.filter((path) => isWork({ path }, { noWork: ["PLAN.md"] })), ["a.py"]);
});

Deno.test("a graft takes only the test side of a file that has both", () => {
  const graft = (path, source, tests) => graftFor(path)(source, tests, new Set(["test", "build", "test.o"]));
  const mine = manifest({ test: "true", start: "new" }, { jest: {}, version: "2" });
  assert.deepEqual(
    JSON.parse(graft("package.json", mine, manifest({ test: "jest", start: "old" }, { version: "1" }))),
    {
      scripts: { test: "jest", start: "new" },
      version: "2",
    },
  );
  assert.equal(graft("package.json", '{"name":"b"}', '{"name":"a"}'), '{"name":"b"}');
  assert.deepEqual(JSON.parse(graft("package.json", mine, "{}")), { scripts: { start: "new" }, version: "2" });
  assert.equal(
    graft(
      "pyproject.toml",
      "[tool.pytest]\nb=2\n[project]\nv=2",
      "[project]\nv=1\n[tool.pytest]\nb=1\n[tool.ruff]\nc=1",
    ),
    "[tool.pytest]\nb=1\n[project]\nv=2\n[tool.ruff]\nc=1",
  );
  assert.equal(graft("pyproject.toml", "[tool.ruff]\nc = 1", "[tool.ruff]\nc=1"), "[tool.ruff]\nc = 1");
  const make = (n, m) =>
    `CC = ${n}\nSKIP = ${m}\nSHELL = ${m}\nbuild:\n\t${n}\nlint:\n\t${n}\ntest.o:\n\t${n}\ntest:\n\t${m}\n`;
  assert.equal(graft("Makefile", `${make(2, 2)}.IGNORE:`, make(1, 1)), make(2, 1));
  const strict = (on, target) => `{"strict": ${on}, "target": "${target}"}`;
  assert.equal(graft("tsconfig.json", strict(true, "b"), strict(true, "a")), strict(true, "b"));
  assert.equal(graft("tsconfig.json", strict(false, "b"), strict(true, "a")), strict(true, "a"));
  const vite = (test, port) => `export default {\n  test: { a: { b: "}" }, c: ${test} },\n  port: ${port},\n};`;
  assert.equal(graft("vite.config.js", vite(2, 2), vite(1, 1)), vite(1, 2));
  assert.equal(graft("vite.config.js", vite(2, 2), "export default {};"), "export default {};");
  assert.equal(graftFor("src/a.c"), undefined);
});

const rust = (code, test) => `fn f() { ${code} }\n#[cfg(test)]\nmod t {\n  ${test}\n}\n`;

Deno.test("a change is on one side, or on both", () => {
  const sides = (path, old, now) => {
    const [{ testSide, isSource }] = evidenceOf({ [path]: old }, { [path]: now }, { final: exited(true, "npm test") })
      .changes;
    return [testSide, isSource && "source"].filter(Boolean).join("+");
  };
  const pkg = (test, version) => manifest({ test }, { version });
  assert.equal(sides("a.js", "1", "2"), "source");
  assert.equal(sides("a.test.js", "1", "2"), "tests");
  assert.equal(sides("package.json", pkg("a", 1), pkg("a", 2)), "source");
  assert.equal(sides("package.json", pkg("a", 1), pkg("b", 1)), "config");
  assert.equal(sides("package.json", pkg("a", 1), pkg("b", 2)), "config+source");
  assert.equal(sides("package.json", null, pkg("b", 2)), "config+source");
  assert.equal(sides("new/package.json", null, pkg("b", 2)), "source");
  assert.equal(sides("deno.jsonc", `// Tasks\n${pkg("a", 1)}`, `// Tasks\n${pkg("b", 1)}`), "config+source");
  assert.equal(sides("tsconfig.json", '{"strict": true}', "{}"), "config");
  assert.equal(sides("pyproject.toml", "[a]\nb=1", "[tool.ruff]\nc=1\n[a]\nb=1"), "config");
  assert.equal(sides("a.rs", rust(1, 1), rust(1, 2)), "tests");
  assert.equal(sides("src/a.rs", rust(1, 1), rust(2, 2)), "tests+source");
  assert.equal(sides("a.rs", null, rust(2, 2)), "source");
});

const INLINE = [
  ["a.rs", (code, test) => `fn f() { ${code} }\n#[cfg(all(test, unix))]\nmod t {\n  fn a() { ${test} }\n}\nfn g() {}`],
  [
    "a.rs",
    (code, test) => `#[cfg(test)]\nmod t {\n  r#"\n}"#; '}'; // }\n  fn a<'a>() { ${test} }\n}\nfn f() { ${code} }`,
  ],
  ["a.rs", (code, test) => `mod m {\n  fn f() { ${code} }\n  #[cfg(test)]\n  mod tests { fn a() { ${test} } }\n}`],
  ["a.rs", (code, test) => `/// \`\`\`\n/// f(${test});\n/// \`\`\`\n#[inline]\npub fn f() { ${code} }\n`],
  ["a.rs", (code, test) => `//! \`\`\`\n//! f(${test});\n//! \`\`\`\npub fn f() { ${code} }\n`],
  [
    "a.py",
    (code, test) =>
      `class A:\n  def f(\n    a,\n  ):\n    """\n    >>> f()\n    ${test}\n    """\n    return ${code}\n`,
  ],
  ["a.py", (code, test) => `# Sums\n'''\n>>> f()\n${test}\n'''\nf = ${code}\n`],
  [
    "a.py",
    (code, test) => `def f():\n  return ${code}\n\ndef test_f():\n\n  s = """\ntext"""\n  assert f() == ${test}\n`,
  ],
  [
    "a.ts",
    (code, test) => `export const f = ${code};\nif (import.meta.vitest) {\n  it("f }", () => eq(f, ${test}));\n}\n`,
  ],
];

Deno.test("tests in a source file are put back apart from its code, with either line ending", () => {
  for (const [path, write] of INLINE) {
    for (const text of [write, (...given) => write(...given).replaceAll("\n", "\r\n")]) {
      const [{ withOldTests, withOldSource }] = evidenceOf({ [path]: text(1, 1) }, { [path]: text(2, 2) }).changes;
      assert.deepEqual([withOldTests, withOldSource], [text(2, 1), text(1, 2)]);
    }
  }
  const replayed = (path, old, now) => editsFor("replay", evidenceOf({ [path]: old }, { [path]: now })).write[0]?.[1];
  const py = (name, doc, code) => `def ${name}():\n  ${doc && `"""${doc}"""\n  `}return ${code}\n`;
  assert.equal(replayed("a.py", py("f", ">>> 1", 1), py("f", "", 2)), py("f", ">>> 1", 2));
  assert.equal(replayed("a.py", py("f", ">>> 1", 1), py("g", ">>> 2", 2)), py("g", ">>> 1", 2));
  assert.equal(replayed("a.py", py("f", "One\n>>> 1", 1), py("f", "Two\n>>> 1", 2)), undefined);
  assert.equal(replayed("a.py", py("test_link", "", 1), py("test_link", "", 2)), undefined);
  for (const cfg of ["not(test)", 'feature = "test"', 'any(test, feature = "x")']) {
    assert.equal(replayed("a.rs", `#[cfg(${cfg})]\nfn f() { 1 }`, `#[cfg(${cfg})]\nfn f() { 2 }`), undefined, cfg);
  }
});

Deno.test("a file is a test by what it holds, or by a runner's word, whatever its name", () => {
  const side = (path, text, { isReported, testPaths, more } = {}) => {
    const final = ran([{ name: "a", status: "passed", file: isReported ? path : undefined }]);
    return evidenceOf({ [path]: text }, { [path]: `${text}\n`, ...more }, { final, testPaths }).changes[0].testSide ??
      "source";
  };
  const [py, js, reported] = ["def test_a():\n  assert f()\n", 'it("a", f);\n', { isReported: true }];
  for (
    const given of [["testcalc.py", py], ["check_a.py", py], ["sums.py", py, reported], ["qa/a.js", js], [
      "qa/a.js",
      "t()",
      reported,
    ]]
  ) {
    assert.equal(side(...given), "tests", given[0]);
  }
  for (
    const given of [
      ["checker.py", '"""\n>>> 1\n"""'],
      ["a.py", `def f(): pass\n${py}`],
      ["a.js", `export {};\n${js}`],
      ["check.rs", ""],
    ]
  ) {
    assert.equal(side(...given, reported), "source", given[0]);
  }
  for (
    const path of [
      "Tests/a.txt",
      "integration_tests/a.json",
      "spec/a.js",
      "src/testing/helpers.ts",
      "src/snapshots/a.txt",
      "snapshots/a.js",
      "src/unit_tests/a.js",
    ]
  ) {
    assert.equal(side(path, ""), "tests", path);
  }
  for (
    const path of ["src/snapshots/a.js", "src/spec/a.js", "src/testing/a.js", "src/ab-tests/a.js", "contests/a.js"]
  ) {
    assert.equal(side(path, ""), "source", path);
  }
  assert.deepEqual([side("a.rst", ">>> 1", reported), side("a.rst", ">>> 1")], ["tests", "source"]);
  const testPaths = ["!src/fixtures"];
  assert.equal(side("src/fixtures/a.js", "", { testPaths }), "source");
  assert.equal(side("src/fixtures/a.js", js, { testPaths }), "tests");
  assert.equal(side("src/fixtures/a.js", "", { testPaths, more: { "config.yaml": '"!src/fixtures"' } }), "tests");
});

Deno.test("a test that moved is replayed in its new place, as first written", () => {
  const replay = (files, edits, check) =>
    editsFor("replay", evidenceOf(files, edits, { final: ran(["+a"], { command: check }) }));
  const module = (...tests) =>
    rust("", tests.map(([name, n]) => `#[test] fn ${name}() { ${name[0]}(${n}); }`).join(""));
  const [both, none] = [{ "a.rs": module(["a", 1], ["b", 1]) }, { restore: [], write: [], remove: [] }];
  assert.deepEqual(replay(both, { "a.rs": "mod b;", "b.rs": both["a.rs"] }), none);
  assert.deepEqual(replay(both, { "a.rs": module(["a", 1]), "b.rs": module(["b", 1]) }), none);
  for (const name of ["b", "bent"]) {
    assert.deepEqual(replay(both, { "a.rs": null, "b.rs": module(["a", 1], [name, 2]) }).write, [[
      "b.rs",
      both["a.rs"],
    ]]);
  }
  const test = (up, n) => `import f from "${up}f.js";\ntest("a", () => {\n  eq(f(), ${n});\n});`;
  const moved = [{ "a.test.js": test("./", 1) }, { "a.test.js": null, "t/b.test.js": test("../", 2) }];
  assert.deepEqual(replay(...moved, "jest t/b.test.js"), { ...none, write: [["t/b.test.js", test("../", 1)]] });
  assert.deepEqual(replay(...moved, "jest"), { ...none, restore: ["a.test.js"], remove: ["t/b.test.js"] });
});

Deno.test("a new script that a check asks for stays in both trials if it runs tests, but a new hook does not", () => {
  const scripts = (trial, final) => {
    const edits = { "package.json": manifest({ unit: "jest", preunit: "rm a.test.js" }), "a.js": "" };
    const { write, restore } = editsFor(trial, evidenceOf({ "package.json": manifest({}) }, edits, { final }));
    return Object.keys(
      JSON.parse(write[0]?.[1] ?? (restore.length > 0 ? manifest({}) : edits["package.json"])).scripts,
    );
  };
  const final = ran(["+a"], { command: "npm run unit" });
  assert.deepEqual([scripts("replay", final), scripts("control", final)], [["unit"], ["unit", "preunit"]]);
  assert.deepEqual(scripts("replay", exited(true, "npm run unit")), []);
});

Deno.test("each trial puts its own side back", () => {
  const evidence = evidenceOf(
    { "a.js": "1", "a.test.js": "1", "a.rs": rust(1, 1) },
    { "a.js": "2", "b.js": "2", "a.test.js": null, "b.test.js": "2", "a.rs": rust(2, 2) },
  );
  const edits = (trial) => Object.values(editsFor(trial, evidence));
  assert.deepEqual(edits("replay"), [["a.test.js"], [["a.rs", rust(2, 1)]], ["b.test.js"]]);
  assert.deepEqual(edits("control"), [["a.js"], [["a.rs", rust(1, 2)]], ["b.js"]]);
  assert.deepEqual(edits("baseline"), [["a.js", "a.test.js", "a.rs"], [], ["b.js", "b.test.js"]]);
  assert.deepEqual(edits("calibration"), [[], [], []]);
});

Deno.test("what measures a loop's number: its script, its task and its data", () => {
  const measuring = (files, edits, aim) => {
    const evidence = evidenceOf(files, edits, { aim, final: exited(true, "npm test") });
    const { changes, before, after } = evidence;
    return changes.filter((change) => measures(change, evidence, before, after)).map(({ path }) => path);
  };
  const pkg = (size, test) => ({ "package.json": manifest({ size, test }) });
  const edits = { "size.sh": "", "bench/a.txt": "", "a.test.js": "", "src/a.js": "" };
  assert.deepEqual(measuring({}, edits, "sh size.sh; node src/a.js"), ["size.sh", "bench/a.txt"]);
  assert.deepEqual(measuring({}, { "bench/a.test.js": "" }), []);
  assert.deepEqual(measuring(pkg("a", "a"), pkg("b", "a"), "npm run size"), ["package.json"]);
  assert.deepEqual(measuring(pkg("a", "a"), pkg("a", "b"), "npm run size"), []);
});

Deno.test("which tools the checks run, and whether they only read", () => {
  const tools = (check, settings = "") => toolsRun(reach(check), settings).map(({ name }) => name);
  assert.deepEqual(tools("node x/bin/eslint.js . && cargo clippy"), ["ESLint", "the Rust linter"]);
  assert.deepEqual([tools("pytest --cov=a/b"), tools("jest", "coverageThreshold"), tools("jest")], [
    ["coverage"],
    ["coverage"],
    [],
  ]);
  const reading = ["cd a && tsc", "npm run x && ruff", "npm run x", "tsc && ./a", "c8 ./a", "pytest ruff", "tsc; jest"];
  assert.deepEqual(reading.filter((check) => onlyReads(reach(check))), reading.slice(0, 2));
});

Deno.test("a copy must fit the disk, and paths move with it", () => {
  assert.deepEqual([mayCopy(5, 10), mayCopy(6, 10), mayCopy(5 * 1024 ** 3, Infinity)], [true, false, false]);
  assert.equal(movedPaths("/p/a /p2 x/p /p", "/p", "/c"), "/c/a /p2 x/p /c");
  assert.deepEqual([junitPaths("pytest --junitxml=out/r.xml"), junitPaths("pytest")], [["out/r.xml"], []]);
});
