/** Reading the results of tests from what runners print. The fixtures are real output, less some stack frames. */
import assert from "node:assert/strict";
import { isRunner, readTests, reportingEnv } from "../../core/proof/runners/mod.ts";
import cargo from "../fixtures/runners/cargo.txt" with { type: "text" };
import deno from "../fixtures/runners/deno.txt" with { type: "text" };
import denoPar from "../fixtures/runners/deno_par.txt" with { type: "text" };
import go from "../fixtures/runners/go.txt" with { type: "text" };
import goV from "../fixtures/runners/go_v.txt" with { type: "text" };
import jest from "../fixtures/runners/jest.txt" with { type: "text" };
import jestV from "../fixtures/runners/jest_v.txt" with { type: "text" };
import mocha from "../fixtures/runners/mocha.txt" with { type: "text" };
import nodeJunit from "../fixtures/runners/node_junit.txt" with { type: "text" };
import nodeSpec from "../fixtures/runners/node_spec.txt" with { type: "text" };
import nodeTap from "../fixtures/runners/node_tap.txt" with { type: "text" };
import phpunit from "../fixtures/runners/phpunit.txt" with { type: "text" };
import phpunitJunit from "../fixtures/runners/phpunit_junit.txt" with { type: "text" };
import pytest from "../fixtures/runners/pytest.txt" with { type: "text" };
import pytestBroken from "../fixtures/runners/pytest_broken.txt" with { type: "text" };
import pytestJunit from "../fixtures/runners/pytest_junit.txt" with { type: "text" };
import pytestV from "../fixtures/runners/pytest_v.txt" with { type: "text" };
import rspec from "../fixtures/runners/rspec.txt" with { type: "text" };
import unittest from "../fixtures/runners/unittest.txt" with { type: "text" };
import unittestV from "../fixtures/runners/unittest_v.txt" with { type: "text" };
import vitest from "../fixtures/runners/vitest.txt" with { type: "text" };
import vitestJunit from "../fixtures/runners/vitest_junit.txt" with { type: "text" };
import vitestV from "../fixtures/runners/vitest_v.txt" with { type: "text" };

const text = (...lines) => lines.join("\n");
const MARKS = { passed: "+", failed: "!", skipped: "-" };

/** A report in one line, and then one line for each test. */
function brief(output, files = []) {
  const report = readTests(output, files);
  if (!report) return undefined;
  const { runners, passed, failed, skipped, namesAll, counted, finished, tests } = report;
  const flags = [!namesAll && "unnamed", !counted && "uncounted", !finished && "cut"].filter(Boolean);
  return [
    [runners.join(), `${passed}/${failed}/${skipped}`, ...flags].join(" "),
    ...tests.map(({ status, isFile, name, file, line }) =>
      `${MARKS[status]}${isFile ? "file" : ""} ${name}${file ? ` @${file}` : ""}${line ? `:${line}` : ""}`
    ),
  ];
}
const head = (output, files) => brief(output, files)?.[0];
const messages = (output, files = []) => readTests(output, files).tests.flatMap((test) => test.message ?? []);
const upTo = (output, mark) => output.slice(0, output.lastIndexOf(mark));
const record = (runner, tests, finished = true) =>
  `{"gearbox": 1, ${JSON.stringify({ runner, finished, tests }).slice(1)}`;
const nodeSummary = (mark, pass, fail = 0, cancelled = 0) =>
  [
    `tests ${pass + fail + cancelled}`,
    "suites 0",
    `pass ${pass}`,
    `fail ${fail}`,
    `cancelled ${cancelled}`,
    "skipped 0",
    "todo 0",
    "duration_ms 1.5",
  ]
    .map((line) => `${mark} ${line}`).join("\n");

const REAL = {
  "cargo": [cargo, [
    "cargo 4/1/1",
    "+ t::adds @src/lib.rs",
    "+ t::boom @src/lib.rs",
    "! t::carries @src/lib.rs:5",
    "- t::rounds @src/lib.rs",
    "+ adds @tests/it.rs",
    "+ sum @src/lib.rs:1",
  ], ["assertion `left == right` failed\n  left: 1\n right: 2"]],
  "deno": [deno, [
    "deno 2/3/1",
    "+ adds @./a_test.ts",
    "! carries @./a_test.ts:1",
    "- rounds @./a_test.ts",
    "+ parent > one @./a_test.ts",
    "! parent > two @./a_test.ts:2",
    "! parent @./a_test.ts",
    "!file ./b_test.ts @./b_test.ts",
  ], ["Error: 1 is not 2", "Error: step", "(in promise) Error: load"]],
  "deno, parallel": [denoPar, [
    "deno 2/3/1",
    "!file ./b_test.ts @./b_test.ts",
    "+ adds @./a_test.ts",
    "! carries @./a_test.ts:1",
    "- rounds @./a_test.ts",
    "+ parent > one @./a_test.ts",
    "! parent > two @./a_test.ts:2",
    "! parent @./a_test.ts",
  ], ["(in promise) Error: load", "Error: 1 is not 2", "Error: step"]],
  "go": [go, ["go 0/2/0 unnamed uncounted", "! TestCarries @ex/a", "! TestCarries/two @ex/a", "!file ex/d @ex/d"], [
    "a_test.go:4: got 1\n    want 2",
    "d/d_test.go:2:10: undefined: gone",
  ]],
  "go, verbose": [goV, [
    "go 3/2/1",
    "+ TestAdds @ex/a",
    "! TestCarries @ex/a",
    "+ TestCarries/one @ex/a",
    "! TestCarries/two @ex/a",
    "- TestRounds @ex/a",
    "+ TestB @ex/b",
    "!file ex/d @ex/d",
  ], ["a_test.go:4: got 1\n    want 2", "d/d_test.go:2:10: undefined: gone"]],
  "jest": [jest, ["jest 2/1/2 unnamed", "! sum > carries @a.test.js:1", "!file broken.test.js @broken.test.js"], [
    "expect(received).toBe(expected) // Object.is equality\n\nExpected: 2\nReceived: 1",
    "Cannot find module './gone' from 'broken.test.js'",
  ]],
  "jest, verbose": [jestV, [
    "jest 2/1/2",
    "+ top @a.test.js",
    "+ sum > adds @a.test.js",
    "! sum > carries @a.test.js:1",
    "- sum > rounds @a.test.js",
    "- sum > later @a.test.js",
  ], ["expect(received).toBe(expected) // Object.is equality\n\nExpected: 2\nReceived: 1"]],
  "mocha": [mocha, [
    "mocha 3/2/1",
    "+ top",
    "+ sum > adds",
    "+ sum > deep > slow",
    "- sum > rounds",
    "! sum > carries @test/a.js:1",
    '! hooked > "before all" hook for "x" @test/a.js:3',
  ], [
    "AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:\n\n1 !== 2\n\n      + expected - actual\n\n      -1\n      +2",
    "Error: hook",
  ]],
  "node, junit": [nodeJunit, [
    "node:test 3/1/3",
    "+ sum > adds # two",
    "! sum > carries",
    "- sum > rounds",
    "+ sum > empty",
    "+ parent > child",
    "- later",
    "- why",
    "!file broken.test.js",
    "+file empty.test.js",
  ], ["Expected values to be strictly deep-equal:+ actual - expected  {+   a: 1-   a: 2  }", "test failed"]],
  "node, spec": [nodeSpec, [
    "node:test 3/1/3",
    "+ sum > adds # two",
    "! sum > carries @a.test.js:2",
    "- sum > rounds",
    "+ sum > empty",
    "+ parent > child",
    "- later",
    "- why",
    "!file broken.test.js @broken.test.js:1",
    "+file empty.test.js @empty.test.js",
  ], [
    "AssertionError [ERR_ASSERTION]: Expected values to be strictly deep-equal:\n+ actual - expected\n\n  {\n+   a: 1\n-   a: 2\n  }",
    "'test failed'",
  ]],
  "node, tap": [nodeTap, [
    "node:test 3/1/3",
    "+ sum > adds # two",
    "! sum > carries @/project/a.test.js:2",
    "- sum > rounds",
    "+ parent > child",
    "+ parent",
    "- later @/project/a.test.js:4",
    "- why",
    "!file broken.test.js @broken.test.js:1",
    "+file empty.test.js @empty.test.js",
  ], [
    "Expected values to be strictly deep-equal:\n+ actual - expected\n\n  {\n+   a: 1\n-   a: 2\n  }",
    "test failed",
  ]],
  "phpunit": [phpunit, ["phpunit 2/1/1 unnamed", "! SumTest::testCarries @/project/SumTest.php:3"], [
    "Failed asserting that 2 is identical to 1.",
  ]],
  "pytest": [pytest, [
    "pytest 2/3/2 unnamed",
    "! TestSum::test_carries @test_a.py:6",
    "! test_p[a - b] @test_a.py:12",
    "! test_down @test_a.py:16",
  ], ["assert 1 == 2", "assert 0", "Exception: down"]],
  "pytest, broken": [pytestBroken, ["pytest 0/0/0", "!file test_broken.py @test_broken.py:1"], [
    "ModuleNotFoundError: No module named 'gone'",
  ]],
  "pytest, verbose": [pytestV, [
    "pytest 2/3/2 unnamed",
    "+ TestSum::test_adds @test_a.py",
    "! TestSum::test_carries @test_a.py:6",
    "- test_rounds @test_a.py",
    "- test_later @test_a.py",
    "! test_p[a - b] @test_a.py:12",
    "! test_down @test_a.py:16",
  ], ["assert 1 == 2", "assert 0", "Exception: down"]],
  "rspec": [rspec, ["rspec 2/1/1 unnamed", "- sum rounds @./spec/a_spec.rb:4", "! sum carries @./spec/a_spec.rb:3"], [
    'Failure/Error: it("carries") { expect(1).to eq 2 }\n\n  expected: 2\n       got: 1\n\n  (compared using ==)',
  ]],
  "unittest": [unittest, [
    "unittest 2/2/2 unnamed",
    "!file test_broken.py @test_broken.py:1",
    "! Sum.test_carries @test_a.py:6",
    "! Sum.test_sub @test_a.py:13",
  ], ["ModuleNotFoundError: No module named 'gone'", "AssertionError: 1 != 2", "AssertionError: 1 != 0"]],
  "unittest, verbose": [unittestV, [
    "unittest 2/2/2",
    "+ Sum.test_adds @test_a.py",
    "! Sum.test_carries @test_a.py:6",
    "+ Sum.test_doc @test_a.py",
    "- Sum.test_later @test_a.py",
    "- Sum.test_rounds @test_a.py",
    "! Sum.test_sub @test_a.py:13",
    "!file test_broken.py @test_broken.py:1",
  ], ["AssertionError: 1 != 2", "AssertionError: 1 != 0", "ModuleNotFoundError: No module named 'gone'"]],
  "vitest": [vitest, [
    "vitest 3/1/2 unnamed",
    "+ sum > adds @a.test.js",
    "! sum > carries @a.test.js:2",
    "- sum > rounds @a.test.js",
    "- sum > later @a.test.js",
    "+ top @a.test.js",
    "!file broken.test.js @broken.test.js",
  ], [
    "AssertionError: expected 1 to be 2 // Object.is equality\n\n- Expected\n+ Received\n\n- 2\n+ 1",
    "Error: Cannot find module './gone' imported from /project/broken.test.js",
  ]],
  "vitest, junit": [vitestJunit, [
    "vitest 3/1/2",
    "+ sum > adds @a.test.js",
    "! sum > carries @a.test.js",
    "- sum > rounds @a.test.js",
    "- sum > later @a.test.js",
    "+ top @a.test.js",
    "+ b @b.test.js",
    "!file broken.test.js @broken.test.js",
  ], ["expected 1 to be 2 // Object.is equality", "Cannot find module './gone' imported from /project/broken.test.js"]],
  "vitest, verbose": [vitestV, [
    "vitest 3/1/2",
    "+ sum > adds @a.test.js",
    "! sum > carries @a.test.js:2",
    "- sum > rounds @a.test.js",
    "- sum > later @a.test.js",
    "+ top @a.test.js",
    "+ b @b.test.js",
    "!file broken.test.js @broken.test.js",
  ], [
    "AssertionError: expected 1 to be 2 // Object.is equality\n\n- Expected\n+ Received\n\n- 2\n+ 1",
    "Error: Cannot find module './gone' imported from /project/broken.test.js",
  ]],
};

for (const [name, [output, expected, said]] of Object.entries(REAL)) {
  Deno.test(`runners: ${name}`, () => {
    assert.deepEqual(brief(output), expected);
    assert.deepEqual(messages(output), said);
    assert.deepEqual(brief(output.replace(/^.+$/gm, "\x1b[32m$&\x1b[0m").replaceAll("\n", "\r\n")), expected);
  });
}

Deno.test("runners: any two runs in one output are both read, and summed", () => {
  for (const [first, [one, [, ...ones]]] of Object.entries(REAL)) {
    for (const [second, [other, [, ...others]]] of Object.entries(REAL)) {
      const [a, b, both] = [one, other, `${one}${other}`].map((output) => readTests(output, []));
      assert.deepEqual(
        [both.passed, both.failed, both.skipped, both.finished, brief(`${one}${other}`).slice(1).sort()],
        [a.passed + b.passed, a.failed + b.failed, a.skipped + b.skipped, true, [...ones, ...others].sort()],
        `${first}, then ${second}`,
      );
    }
  }
});

Deno.test("runners: a result has only the fields that are known", () => {
  assert.deepEqual(readTests("1..1\nok 1 - adds", []), {
    runners: ["tap"],
    tests: [{ name: "adds", status: "passed" }],
    passed: 1,
    failed: 0,
    skipped: 0,
    namesAll: true,
    counted: true,
    finished: true,
  });
});

Deno.test("runners: other programs' output is no report", () => {
  for (
    const output of [
      "",
      "a.ts(1,1): error TS2304: Cannot find name 'x'.\nFound 1 error in a.ts:1",
      "/project/a.js\n  1:1  error  'x' is not defined  no-undef\n\n✖ 1 problem (1 error, 0 warnings)",
      "All checks passed!",
      "ok\nok 1 - up\nloading 1..",
      "✔ built (12ms)",
      "Tests: 9 passed, 9 total ●",
      "ℹ tests 3\nℹ pass 3",
      "Ran 3 tests in 0.1s\n\nOK",
      "Finished in time\n\n3 examples, 0 failures",
      "x\n  3 passing (1ms)",
      "OK (3 tests, 3 assertions)\nPHPUnit is good",
      "running on\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured",
      "fetching from a ... ok",
      "      Tests  3 passed (3)\n Test Files  ",
      `1..\n${nodeSummary("#", 3)}`,
    ]
  ) {
    assert.equal(
      readTests(output, ["<html></html>", "notes on <testsuite>", "<a><testsuite/></a>", "{}"]),
      undefined,
      output,
    );
  }
});

Deno.test("runners: finding no tests is a report with zero counts", () => {
  for (
    const [runner, output] of [
      ["node:test", `TAP version 13\n1..0\n${nodeSummary("#", 0)}`],
      ["node:test", nodeSummary("ℹ", 0)],
      ["tap", "1..0 # SKIP"],
      ["jest", "No tests found, exiting with code 0"],
      ["vitest", " RUN  v5.1.2 /project\n\nNo test files found, exiting with code 1"],
      ["mocha", 'Error: No test files found: "test"'],
      ["mocha", "  ✔ built\n  - a point\n\n  0 passing (1ms)"],
      ["deno", "error: No test modules found"],
      ["pytest", "no tests ran in 0.38s"],
      ["pytest", "3 deselected in 0.01s"],
      ["unittest", `${"-".repeat(70)}\nRan 0 tests in 0.000s\n\nNO TESTS RAN`],
      ["go", "?   \tex/c\t[no test files]"],
      ["go", "ok  \tex/b\t(cached) [no tests to run]"],
      ["cargo", "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 2 filtered out"],
      ["rspec", "Finished in 0.1 seconds\n0 examples, 0 failures"],
      ["phpunit", "PHPUnit 9.6.7 by Sebastian Bergmann.\n\nNo tests executed!"],
    ]
  ) assert.deepEqual(brief(output), [`${runner} 0/0/0`], output);
});

Deno.test("runners: a run that stops before its summary is not finished", () => {
  for (
    const [output, expected] of [
      [upTo(nodeTap, "# suites"), "node:test 3/1/3"],
      [upTo(nodeSpec, "ℹ tests"), "node:test 3/1/3"],
      [upTo(jestV, "Test Suites"), "jest 2/1/2"],
      ['  ●  process.exit called with "0"', "jest 0/0/0"],
      [upTo(vitestV, " Test Files"), "vitest 3/1/2"],
      [upTo(deno, " ERRORS"), "deno 2/3/1"],
      [upTo(denoPar, " ERRORS"), "deno 2/3/1"],
      ["running 1 test from ./a_test.ts\nadds ...", "deno 0/0/0"],
      [upTo(pytestV, "test_a.py::test_rounds"), "pytest 1/1/0"],
      ["== test session starts ==\n!!! _pytest.outcomes.Exit: bye !!!\n== 1 passed in 0.01s ==", "pytest 0/0/0"],
      [upTo(unittestV, "FAIL\ntest_doc"), "unittest 1/0/0"],
      [upTo(goV, "--- SKIP"), "go 2/2/0"],
      ["=== RUN   TestA\nok  \tex/a\t0.1s", "go 0/0/0"],
      [upTo(cargo, "test result"), "cargo 4/1/1"],
      [upTo(phpunit, "FAILURES!"), "phpunit 0/1/0"],
      ["1..2\nok 1", "tap 1/0/0"],
      ["1..1\nok 1\nBail out!", "tap 1/0/0"],
      ["TAP version 13\nok 1", "tap 1/0/0"],
      [`running 1 test\n${cargo}`, "cargo 4/1/1"],
      [` RUN  v5.1.2\n${vitest}`, "vitest 3/1/2"],
      [`PHPUnit 9.6.7 by Sebastian\n${phpunit}`, "phpunit 2/1/1"],
      [`TAP version 13\n${nodeTap}`, "node:test,tap 3/1/3"],
    ]
  ) assert.equal(head(output), `${expected} unnamed uncounted cut`, output);
});

Deno.test("runners: TAP", () => {
  assert.deepEqual(
    brief(
      text(
        "1..3",
        "ok 1 adds # time=3ms",
        "not ok 2 - carries",
        "  ---",
        "  message: >",
        "    ok 9 - quoted",
        "",
        "    twice",
        "  at: here",
        "  ...",
        "not ok 3 # todo later",
        "ok",
        "ok 1 - again",
        "1..1",
        "1..1",
        "ok 1 - more",
      ),
    ),
    ["tap 3/1/1", "+ adds", "! carries", "- ", "+ again", "+ more"],
  );
  assert.deepEqual(
    messages(text("1..1", "not ok 1", "  ---", "  message: >", "    one", "", "    two", "  at: here", "  ...")),
    ["one\n\ntwo"],
  );
  assert.deepEqual(brief(text("1..2", "not ok 1 - a", "  ---", "  x: 1", "ok 2 - b")), ["tap 1/1/0", "! a", "+ b"]);
  assert.equal(head(text("TAP version 13", "ok 1 - a", "  ---", "  duration_ms: 1", "  ...", "1..1")), "tap 1/0/0");
});

Deno.test("runners: node:test tells a file from a test named after one", () => {
  const kind = (name, duration) => brief(text(`✔ ${name} (${duration}ms)`, nodeSummary("ℹ", 1)))[0];
  for (const name of ["a.js", "/my project/a.mjs", "my folder/a.test.ts", "my folder/test/a.js"]) {
    assert.equal(kind(name, "10.0"), "node:test 0/0/0");
  }
  assert.equal(kind("a.js", "0.5"), "node:test 1/0/0");
  assert.equal(kind("loads a.js", "50.5"), "node:test 1/0/0");
  assert.equal(kind("adds", "50.5"), "node:test 1/0/0");
  assert.deepEqual(brief(text("▶ a.js", "  ✔ b.js (50.5ms)", "✔ a.js (60.5ms)", nodeSummary("ℹ", 2))), [
    "node:test 2/0/0",
    "+ a.js > b.js",
    "+ a.js",
  ]);
  const timed = ["---", "duration_ms: 50.5", "..."];
  assert.deepEqual(
    brief(
      text(
        "TAP version 13",
        "# Subtest: a.js",
        "    # Subtest: b.js",
        "    ok 1 - b.js",
        ...timed.map((line) => `      ${line}`),
        "ok 1 - a.js",
        ...timed.map((line) => `  ${line}`),
        nodeSummary("#", 2),
      ),
    ),
    ["node:test 2/0/0", "+ a.js > b.js", "+ a.js"],
  );
});

Deno.test("runners: node:test's failures are matched in order, past a table of coverage", () => {
  const failure = (line) => [`test at a.js:${line}:1`, "✖ x (1.5ms)", `  Error: ${line}`, ""];
  const output = text(
    "▶ a",
    "  ✔ x (1.5ms)",
    "  ✖ x (1.5ms)",
    "▶ a (2.5ms)",
    "▶ b",
    "  ✖ x",
    "▶ b (2.5ms)",
    nodeSummary("ℹ", 1, 1, 1),
    "ℹ start of coverage report",
    "",
    "✖ failing tests:",
    "",
    ...failure(3),
    ...failure(7).slice(0, -1),
    "✖ next (1.5ms)",
    nodeSummary("ℹ", 0, 1),
  );
  assert.deepEqual(brief(output), ["node:test 1/3/0", "+ a > x", "! a > x @a.js:3", "! b > x @a.js:7", "! next"]);
});

Deno.test("runners: Jest names a failure once, and no warning as one", () => {
  const failure = [" FAIL  a.test.js (5.1 s)", "  ● adds", "", "    no", ""];
  const output = text(
    "PASS b.test.js",
    "  ● Cannot log after tests are done",
    ...failure,
    "Summary of all failing tests",
    ...failure,
    "  ✓ printed",
    "Test Suites: 1 failed",
    "Tests:       1 failed, 1 passed, 2 total",
  );
  assert.deepEqual(brief(output), ["jest 1/1/0 unnamed", "! adds @a.test.js"]);
});

Deno.test("runners: Vitest's projects, shared errors and slow tests", () => {
  const output = text(
    " RUN  v3.2.4 /project",
    " ✓ |web| b.test.js (2 tests) 400ms",
    "     ✓ slow 399ms",
    "   ✓ takes (2) 301ms",
    "stdout | b.test.js",
    " ✓ printed",
    "   ✓ also printed",
    "⎯⎯ Failed Suites 1 ⎯⎯",
    " FAIL  c.test.js > hooked",
    "Error: hook",
    "⎯⎯ Failed Tests 2 ⎯⎯",
    " FAIL  |web| a.test.js > one",
    " FAIL   web  a.test.js > two.js",
    "Error: no",
    "⎯⎯[1/2]⎯",
    " Test Files  1 failed (1)",
    "      Tests  2 failed | 2 passed | 1 expected fail (5)",
  );
  assert.deepEqual(brief(output), [
    "vitest 2/2/1 unnamed",
    "+ takes (2) @b.test.js",
    "!file c.test.js @c.test.js",
    "! one @a.test.js",
    "! two.js @a.test.js",
  ]);
  assert.deepEqual(messages(output), ["Error: hook", "Error: no", "Error: no"]);
});

Deno.test("runners: Mocha's titles are not what a test prints", () => {
  const output = text(
    "  a:",
    "    ✔ one",
    "{",
    "  key: 1",
    "   odd",
    "        ✔ deep",
    "}",
    "    ✔ two",
    "    1) three",
    "",
    "  b",
    "    ✔ four",
    "",
    "  3 passing (2ms)",
    "  1 failing",
    "",
    "  1) a:",
    "       three:",
    "     Error: no",
    "  2) printed later:",
  );
  assert.deepEqual(brief(output), ["mocha 3/1/0", "+ a: > one", "+ a: > two", "+ b > four", "! a: > three"]);
  assert.equal(head(`\n  0 passing (1ms)\n  1 failing\n${mocha}`), "mocha 3/3/1 unnamed");
  assert.deepEqual(brief(`\n  0 passing (1ms)\n  1 failing\n${mocha}`).slice(1), brief(mocha).slice(1));
});

Deno.test("runners: Deno gives no line in a helper's file as the test's own", () => {
  const output = text(
    "running 2 tests from ./a_test.ts",
    "x ... ok (1ms)",
    "x ... FAILED (1ms)",
    " ERRORS ",
    "x => ./helper.ts:9:1",
    "error: Error: no",
    " FAILURES ",
    "FAILED | 1 passed | 1 failed (3ms)",
  );
  assert.deepEqual(readTests(output, []).tests, [{ name: "x", status: "passed", file: "./a_test.ts" }, {
    name: "x",
    status: "failed",
    file: "./a_test.ts",
    message: "Error: no",
  }]);
});

Deno.test("runners: pytest's quiet and parallel forms", () => {
  assert.deepEqual(brief("..  [100%]\n2 passed, 1 warning in 61.00s (0:01:01)\nno tests ran in 0.01s"), [
    "pytest 2/0/0 unnamed",
  ]);
  assert.deepEqual(brief("..  [100%]"), ["pytest 0/0/0 unnamed uncounted"]);
  assert.deepEqual(
    brief("== test session starts ==\n[gw0] [100%] PASSED a.py::test_x\nPASSED a.py::printed\n1 passed in 0.1s"),
    ["pytest 1/0/0", "+ test_x @a.py"],
  );
  const short = text(
    "== short test summary info ==",
    "FAILED a.py::test_x - assert [1] == 2",
    "PASSED a.py::test_x",
    "PASSED a.py::test_y[a - b]",
    "1 failed, 1 passed in 0.1s",
  );
  assert.deepEqual(brief(short), ["pytest 1/1/0", "! test_x @a.py", "+ test_y[a - b] @a.py"]);
  assert.deepEqual(messages(short), ["assert [1] == 2"]);
  const unlisted = text(
    "F  [100%]",
    "== FAILURES ==",
    "-- Captured stdout call --",
    "9 passed in 0.1s",
    "1 failed in 0.1s",
    "",
  );
  assert.equal(head(unlisted + unlisted), "pytest 0/2/0 unnamed");
});

Deno.test("runners: unittest's older names, scripts and fixtures", () => {
  const [thick, thin] = ["=".repeat(70), "-".repeat(70)];
  const output = text(
    "test_a (tests.test_x.Sum) ... ok",
    "ok",
    "test_b (__main__.Sum.test_b) ... ok",
    "FAIL: test_c (printed.Sum)",
    thick,
    "ERROR: setUpClass (tests.test_x.Other)",
    thin,
    "OSError: no",
    thick,
    "ERROR: setUpModule (tests.test_y)",
    "A docstring.",
    thin,
    "OSError: nor this",
    "test_z (quoted.Sum) ... ok",
    thin,
    "Ran 2 tests in 0.1s",
    "",
    "FAILED (errors=2)",
  );
  assert.deepEqual(brief(output), [
    "unittest 2/0/0",
    "+ Sum.test_a @tests/test_x.py",
    "+ Sum.test_b",
    "!file Other.setUpClass @tests/test_x.py",
    "!file setUpModule @tests/test_y.py",
  ]);
  assert.match(messages(output)[1], /^OSError: nor this/);
  assert.equal(
    head(text(thin, "Ran 2 tests in 0.1s", "", "FAILED (unexpected successes=1)")),
    "unittest 1/1/0 unnamed",
  );
  assert.equal(head(text(thin, "Ran 2 tests in 0.1s", "", "then more")), undefined);
});

Deno.test("runners: Go's JSON events are read as its verbose output, package by package", () => {
  const events = [
    ["a", "=== RUN   TestA\n"],
    ["b", "=== RUN   TestB\n"],
    ["a", "--- PASS: TestA"],
    ["b", "--- FAIL: TestB (0.00s)\nFAIL\tb\t0.1s\n"],
    ["a", " (0.00s)\nok  \ta\t0.1s\n"],
  ].map(([Package, Output]) => JSON.stringify({ Action: "output", Package, Output }));
  assert.deepEqual(brief(text(...events)), ["go 1/1/0", "+ TestA @a", "! TestB @b"]);
  assert.deepEqual(readTests(text(...events), []).packages, ["a", "b"]);
});

Deno.test("runners: Go counts a pass only for a test that began", () => {
  assert.deepEqual(brief("ok  \tex/a\t(cached)"), ["go 0/0/0 unnamed uncounted"]);
  assert.deepEqual(brief("FAIL\tex/a\t0.1s"), ["go 0/0/0 unnamed uncounted", "!file ex/a @ex/a"]);
  const output = text(
    "=== RUN   TestA",
    "    a_test.go:1: first",
    "=== RUN   TestB",
    "--- PASS: TestC (0.00s)",
    "text--- PASS: TestB (0.00s)",
    "=== CONT  TestA",
    "    a_test.go:2: second",
    "--- FAIL: TestA (0.00s)",
    "FAIL\tex/a\t0.1s",
  );
  assert.deepEqual(brief(output), ["go 1/1/0", "+ TestB @ex/a", "! TestA @ex/a"]);
  assert.deepEqual(messages(output), ["a_test.go:1: first\na_test.go:2: second"]);
});

Deno.test("runners: Cargo's quiet form, shown output and build failure", () => {
  const summary = (passed, failed) => `test result: ok. ${passed} passed; ${failed} failed; 0 ignored; 0 measured`;
  assert.deepEqual(brief(text("running 2 tests", ". 1/2", "t::a --- FAILED", summary(1, 1))), [
    "cargo 1/1/0 unnamed",
    "! t::a",
  ]);
  assert.deepEqual(
    brief(
      text(
        "running 1 test",
        "test src/lib.rs - (line 3) ... ok",
        "successes:",
        "---- a stdout ----",
        summary(9, 0),
        "successes:",
        summary(1, 0),
      ),
    ),
    ["cargo 1/0/0", "+ (module) @src/lib.rs:3"],
  );
  assert.deepEqual(brief("error: could not compile `ex` (lib test) due to 1 previous error"), [
    "cargo 0/0/0",
    "!file ex @ex",
  ]);
  assert.equal(brief("error: could not compile `ex` (lib) due to 1 previous error"), undefined);
});

Deno.test("runners: RSpec's load error and PHPUnit's pass", () => {
  assert.deepEqual(
    brief(
      text(
        "An error occurred while loading ./spec/a_spec.rb.",
        "LoadError",
        "Finished in 0.1 seconds",
        "0 examples, 0 failures, 1 error occurred outside of examples",
      ),
    ),
    ["rspec 0/0/0", "!file ./spec/a_spec.rb @./spec/a_spec.rb"],
  );
  assert.deepEqual(brief("PHPUnit 11.0.1 by Sebastian Bergmann\nOK (3 tests, 4 assertions)"), [
    "phpunit 3/0/0 unnamed",
  ]);
});

Deno.test("runners: the lines of tasks that ran side by side are taken apart", () => {
  const output = text(
    "a test$ tap",
    "@s/b:test: cache miss, executing 12ab",
    "a test: 1..2",
    "@s/b:test: 1..1",
    "a test: ok 1 - x: y",
    "@s/b:test: not ok 1 - z",
    "a test:",
    "a test$ tap",
    "c test: ok 2 - no",
    "a test: ok 2 - w",
  );
  assert.deepEqual(brief(output), ["tap 2/1/0", "+ x: y", "+ w", "! z"]);
});

Deno.test("runners: a JUnit file replaces the same run's output, and adds to another's", () => {
  assert.deepEqual(brief("", [pytestJunit]), [
    "pytest 1/3/2",
    "+ test_a.TestSum > test_adds",
    "! test_a.TestSum > test_carries",
    "- test_a > test_rounds",
    "- test_a > test_later",
    "! test_a > test_p[a - b]",
    "! test_a > test_down",
  ]);
  assert.deepEqual(brief(pytest, [pytestJunit]), brief("", [pytestJunit]));
  assert.deepEqual(brief("", [phpunitJunit]), [
    "junit 1/2/1",
    "+ SumTest > testAdds @/project/SumTest.php:3",
    "! SumTest > testCarries @/project/SumTest.php:3",
    "- SumTest > testRounds @/project/SumTest.php:3",
    "! SumTest > testRisky @/project/SumTest.php:3",
  ]);
  assert.deepEqual(brief(phpunit, [phpunitJunit]), brief("", [phpunitJunit]));
  assert.deepEqual(brief(nodeTap, [nodeJunit]), brief(nodeTap));
  assert.equal(head(jest, [phpunitJunit]), "junit,jest 3/3/3 unnamed");
  assert.equal(head(pytest, [pytestJunit.slice(0, 400)]), "pytest 2/3/2 unnamed uncounted cut");
  const signed = '<testsuite><property name="go.version"/><testcase classname="ex/a" name="TestA"/></testsuite>';
  assert.deepEqual(brief("ok  \tex/a\t0.1s\nok  \tex/b\t0.1s", [signed]), ["go 1/0/0", "+ ex/a > TestA"]);
  assert.equal(head("1..1\nok 1", [signed]), "go,tap 2/0/0");
  const odd =
    '\n<?xml version="1.0"?><testsuite><testcase classname="a" name="a b"><error>&#27;[31mx &lt; 1</error></testcase><testcase name="c" status="notrun"/><testcase name="d"><error message="collection failure"/></testcase><system-out><testcase/></system-out></testsuite>';
  assert.deepEqual(brief("", [odd]), ["junit 0/1/1", "! a b", "- c", "!file d"]);
  assert.deepEqual(messages("", [odd]), ["x < 1", "collection failure"]);
});

Deno.test("runners: a record replaces the one run that it describes", () => {
  const one = record("pytest", [{ name: "test_a", status: "passed", file: "a.py", line: 3, message: "unused" }]);
  const output = ".....  [100%]\n5 passed in 0.1s\n.  [100%]\n1 passed in 0.1s\n...  [100%]\n3 passed in 0.1s";
  assert.deepEqual(brief(output, [one]), ["pytest 9/0/0 unnamed", "+ test_a @a.py:3"]);
  assert.deepEqual(messages("", [one]), []);
  assert.equal(head("1 passed in 0.1s\n1 passed in 0.1s", [one, one, pytestJunit]), "pytest 2/0/0");
  assert.equal(head("9 passed in 0.1s", [record("pytest", [], false)]), "pytest 0/0/0 unnamed uncounted cut");
  assert.deepEqual(brief("", [record("unittest", [{ name: "a", status: "fine", file: 1, line: "2", isFile: true }])]), [
    "unittest 0/0/0",
    "!file a",
  ]);
  assert.equal(brief("", [one.slice(0, -5), one.replace("gearbox", "other")]), undefined);
  assert.equal(
    messages("", [record("pytest", [{ name: "a", status: "failed", message: "x".repeat(900) }])])[0].length,
    600,
  );
});

Deno.test("runners: only PYTHONPATH is added to, and the user's own stays", () => {
  assert.deepEqual(reportingEnv({ NODE_OPTIONS: "-r x" }, "/a b").env, { PYTHONPATH: "/a b" });
  assert.deepEqual(reportingEnv({ PYTHONPATH: "src" }, "/a").env, { PYTHONPATH: "/a:src" });
  assert.deepEqual(Object.keys(reportingEnv({}, "/a").files), ["sitecustomize.py"]);
  assert.deepEqual(reportingEnv({}, "/a:b"), { env: {}, files: {} });
  assert.equal(readTests("", Object.values(reportingEnv({}, "/a").files)), undefined);
});

Deno.test("runners: which commands start one", () => {
  const yes =
    "jest;npx -y vitest@3 run;./node_modules/.bin/mocha;node --import tsx --test;node node_modules/jest/bin/jest.js;c8 node --test;deno test -A;" +
    "python3.12 -W error -m pytest;uv run python -m unittest;coverage run -m pytest;env CI=1 pnpm exec jest;go test ./...;cargo +nightly test;bundle exec rspec;php phpunit.phar";
  const no =
    "tsc;eslint jest;npm test;node a.js;node --test-only a.js;deno lint;python3 a.py pytest;python3 -m mypy;go vet;cargo build;npx -y;yarn add jest;jester";
  assert.deepEqual(yes.split(";").filter((command) => !isRunner(command.split(" "))), []);
  assert.deepEqual(no.split(";").filter((command) => isRunner(command.split(" "))), []);
  assert.equal(isRunner([]), false);
});

Deno.test("runners: 300,000 tests are read", () => {
  const report = readTests(`1..300000\n${"ok - adds\n".repeat(300_000)}`, []);
  assert.deepEqual([report.passed, report.tests.length, report.namesAll], [300_000, 300_000, true]);
});

Deno.test("runners: lines that only look like results are passed over", () => {
  assert.deepEqual(
    brief(
      text(
        "✖ 1 problem",
        "▶ a",
        "  ﹣ x",
        "  ✔ y (1.5ms)",
        "▶ a (2.5ms)",
        "﹣ z",
        nodeSummary("ℹ", 9),
        "",
        "> next",
        "✔ w (1.5ms)",
      ),
    ),
    ["node:test 10/0/0 unnamed uncounted cut", "- a > x", "+ a > y", "- z", "+ w"],
  );
  assert.deepEqual(brief(text(nodeSummary("ℹ", 0), "", "> next", "  ✔ w (1.5ms)")).slice(1), ["+ w"]);
  assert.deepEqual(
    brief(
      text(
        "FAIL a.test.js",
        "  ✓ x",
        "  ✕ x",
        "",
        "  ✓ printed",
        "  ● x",
        "Test Suites: 1 failed",
        "Tests: 1 failed, 1 passed",
      ),
    ),
    ["jest 1/1/0", "+ x @a.test.js", "! x @a.test.js"],
  );
  assert.deepEqual(brief(` ✓ a.js > printed\n${vitest}`), brief(vitest));
});

Deno.test("readTests: pytest's failed subtests count as their one test", () => {
  const { passed, failed, tests } = readTests(
    [
      "=========================== short test summary info ============================",
      "SUBFAILED[n] (i=1) test_a.py::T::test_a - AssertionError: 1 != 0",
      "SUBFAILED[n] (i=2) test_a.py::T::test_a - AssertionError: 2 != 0",
      "SUBFAILED(i=1) test_a.py::test_c - assert 1 == 0",
      "SUBFAILED(i=2) test_a.py::test_c - assert 2 == 0",
      "FAILED test_a.py::test_c - contains 2 failed subtests",
      "5 failed, 2 passed, 2 subtests passed in 0.07s",
    ].join("\n"),
    [],
  );
  assert.deepEqual([passed, failed, tests.map(({ name }) => name)], [1, 2, ["T::test_a", "test_c"]]);
});
