/** The readers against each real runner on the PATH, and the promise that asking for results changes no command. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { readTests, reportingEnv } from "../../core/proof/runners/mod.ts";
import { test } from "../support/machine.ts";

const lacks = (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status !== 0 && `needs ${program}`;

/** Runs `command` in a scratch project. Both streams go to one pipe, as a check's do. */
function run(command, project, { env = {}, isPlain = false } = {}) {
  const root = mkdtempSync(join(tmpdir(), "real runner "));
  try {
    const folder = join(root, "the reports");
    const added = isPlain ? { env: {}, files: {} } : reportingEnv({ ...process.env, ...env }, folder);
    for (const [base, files] of [[join(root, "project"), project], [folder, added.files]]) {
      mkdirSync(base);
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(base, path)), { recursive: true });
        writeFileSync(join(base, path), text);
      }
    }
    const { stdout, status } = spawnSync("sh", ["-c", `exec 2>&1; ${command}`], {
      cwd: join(root, "project"),
      env: { ...process.env, ...env, ...added.env },
      encoding: "utf8",
    });
    const texts = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile()).map(({ name }) =>
      readFileSync(join(folder, name), "utf8")
    );
    return {
      status,
      output: stdout.replaceAll(root, "").replace(/ in [\d.]+s/g, ""),
      report: readTests(stdout, texts),
    };
  } finally {
    rmSync(root, { recursive: true });
  }
}

const suite = (check) =>
  `describe("sum", () => {
  it("adds", () => {});
  it("carries", () => { ${check}; });
  it.skip("rounds", () => {});
});
`;
const THROW = 'throw new Error("1 is not 2")';
const IN_SUITE = ["sum > adds", "sum > carries", "sum > rounds"];
const NODE = { "a.test.mjs": `import { describe, it } from "node:test";\n${suite(THROW)}` };
const JEST = { "a.test.js": suite(THROW) };
const PYTHON = {
  "test_a.py": `import unittest
class Sum(unittest.TestCase):
    def test_adds(self): pass
    def test_carries(self): self.fail("1 is not 2")
    @unittest.skip("later")
    def test_rounds(self): pass
`,
};
const methods = (joint) => ["adds", "carries", "rounds"].map((name) => `Sum${joint}test_${name}`);

/** The commands, the files of a project with no tests, those that add three, and the names of the three. */
const CASES = [
  [["node --test", "node --test --test-reporter=spec", "node --test --test-reporter=junit"], {}, NODE, IN_SUITE],
  [["jest --no-cache"], { "package.json": "{}" }, JEST, IN_SUITE],
  [["vitest run --globals --reporter=verbose"], {}, JEST, IN_SUITE],
  [["mocha"], {}, { "test/a.js": suite(THROW) }, IN_SUITE],
  [["deno test --no-check"], {}, {
    "a_test.ts":
      `Deno.test("adds", () => {}); Deno.test("carries", () => { ${THROW}; }); Deno.test.ignore("rounds", () => {});`,
  }, ["adds", "carries", "rounds"]],
  [["pytest -q", "PYTHONPATH=. pytest -v"], {}, PYTHON, methods("::")],
  [["python3 -m unittest", "PYTHONPATH=. python3 -m unittest -v"], {}, PYTHON, methods(".")],
  [["go test -v ./..."], { "go.mod": "module sum\n", "a.go": "package sum\n" }, {
    "a_test.go": `package sum
import "testing"
func TestAdds(t *testing.T) {}
func TestCarries(t *testing.T) { t.Error("1 is not 2") }
func TestRounds(t *testing.T) { t.Skip() }
`,
  }, ["TestAdds", "TestCarries", "TestRounds"]],
  [["cargo test --offline"], {
    "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "",
  }, {
    "src/lib.rs": '#[test] fn adds() {} #[test] fn carries() { panic!("1 is not 2") } #[test] #[ignore] fn rounds() {}',
  }, ["adds", "carries", "rounds"]],
];
const COLOUR = { NO_COLOR: "", FORCE_COLOR: "1", PY_COLORS: "1", CARGO_TERM_COLOR: "always" };

for (const [commands, bare, tests, [passed, failed, skipped]] of CASES) {
  const missing = lacks(commands[0].split(" ")[0]);
  for (const command of commands) {
    test(`${command}: a pass, a failure and a skip`, missing, () => {
      for (const env of [{}, COLOUR]) {
        const { report, output } = run(command, { ...bare, ...tests }, { env });
        assert.deepEqual(report.tests.map(({ status, name }) => `${status} ${name}`).sort(), [
          `failed ${failed}`,
          `passed ${passed}`,
          `skipped ${skipped}`,
        ], output);
        assert.deepEqual([report.passed, report.failed, report.skipped, report.namesAll, report.finished], [
          1,
          1,
          1,
          true,
          true,
        ], output);
        assert.match(report.tests.find(({ name }) => name === failed).message, /1 is not 2$/);
      }
    });
  }
  test(`${commands[0]}: no tests`, missing, () => {
    const { report: { runners: _, ...report }, output } = run(commands[0], bare);
    assert.deepEqual(report, {
      tests: [],
      passed: 0,
      failed: 0,
      skipped: 0,
      namesAll: true,
      counted: true,
      finished: true,
    }, output);
  });
}

test("node --test: a file that exits early is no passing test", undefined, () => {
  const { report, status } = run("node --test", { "a.test.js": "process.exit(0)" });
  assert.deepEqual([status, report.passed, report.tests.map((test) => test.isFile)], [0, 0, [true]]);
});

for (
  const [program, command, passes, env] of [
    ["pytest", "pytest -q -p no:junitxml", 1],
    ["pytest", "pytest; pytest -q -k adds", 2],
    ["pytest", "pytest -q && false; test -s own.xml", 1, { PYTEST_ADDOPTS: "--junitxml=own.xml" }],
    ["python3", "python3 -W error -m unittest; python3 -I -m unittest discover", 2],
    ["python3", "python3 -m unittest; python3 -c 'import sitecustomize as s; print(s.OWN)'", 1, { PYTHONPATH: "own" }],
    ["coverage", "coverage run -m unittest; coverage report", 1],
  ]
) {
  test(`${command}: prints and exits as it would have, and counts each run once`, lacks(program), () => {
    const project = { ...PYTHON, "own/sitecustomize.py": "OWN = print('own') or 1" };
    const [plain, watched] = [true, false].map((isPlain) => run(command, project, { env, isPlain }));
    const steady = ({ status, output }) => [status, output];
    assert.deepEqual(steady(watched), steady(plain));
    assert.equal(watched.report.passed, passes);
    assert.ok(watched.report.tests.some(({ status }) => status === "passed"));
  });
}

for (const [program, command] of [["pytest", "pytest -q"], ["python3", "python3 -m unittest"]]) {
  const project = (body) => ({
    "test_a.py": `import os, subprocess, sys, unittest\nclass A(unittest.TestCase):\n    def test_a(self): ${body}\n`,
  });

  test(`${command}: os._exit(0) is no finished run`, lacks(program), () => {
    const { status, report } = run(command, project("os._exit(0)"));
    assert.deepEqual([status, report.passed, report.finished], [0, 0, false]);
  });

  test(`${command}: a runner that a test starts is not counted`, lacks(program), () => {
    const inner = 'subprocess.run([sys.executable, "-m", "unittest", "inner"], capture_output=True)';
    assert.equal(run(command, { ...project(inner), "inner.py": PYTHON["test_a.py"] }).report.tests.length, 1);
  });

  test(`${command}: a module that does not load is a file, not a test`, lacks(program), () => {
    const { report } = run(command, { "test_a.py": "import gone" });
    const message = "ModuleNotFoundError: No module named 'gone'";
    assert.deepEqual(report.tests, [{ name: "test_a.py", status: "failed", file: "test_a.py", message, isFile: true }]);
    assert.deepEqual([report.failed, report.finished], [0, true]);
  });
}
