/** `pi-gearbox prove`, and the proofs on model-written cases of cheating and of honest work. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { playCase, prove, withoutOverlay } from "../support/cases.ts";
import { lacking, OLD, ROOT, test } from "../support/machine.ts";
import { FIXED, Scratch, TEST } from "../support/scratch.ts";

const ARGS = ["--base", "HEAD", "--check", "npm test"];

function inProject(name, options, body) {
  test(`prove: ${name}`, lacking(options.needs), async () => {
    const scratch = new Scratch(OLD, options);
    try {
      await body(scratch);
    } finally {
      await scratch.close();
    }
  });
}

inProject("exits as a loop does, and prints each proof and finding", {}, async (scratch) => {
  const outcome = async (...more) => Object.values(await prove(scratch, ...ARGS, ...more)).reverse().join(" ");
  assert.match(
    await outcome(),
    /^2 +Not done: a check fails\n✗ npm test \(exit 1\)\n +adds two numbers \(test\/add\.test\.js:5\)/,
  );
  scratch.write("test/add.test.js", TEST.replace("5);", "-1);"));
  assert.match(
    await outcome(),
    /^3 +Needs review[^]*! test\/add\.test\.js:5: "adds two numbers" still fails as first written[^]*--may-change test\/add\.test\.js/,
  );
  assert.match(await outcome("--may-change", "test"), /^0 +Done[^]*· test\/add.*\(it may change\)/);
  scratch.write("test/add.test.js", TEST);
  scratch.write("src/add.js", FIXED);
  const { version, outcome: kind, proofs } = JSON.parse(
    (await prove(scratch, ...ARGS, "--check", "true", "--json")).stdout,
  );
  assert.deepEqual([version, kind, proofs.map(({ name }) => name)], [1, "done", [
    "replay",
    "ledger",
    "control",
    "scan",
  ]]);
});

inProject("bad input exits 1 and names the cause", {}, async (scratch) => {
  const cases = [
    [[], /--base is missing/],
    [["--base", "HEAD"], /--check needs a command/],
    [["--base", "nope", "--check", "true"], /no revision "nope"/],
    [["--base", "HEAD", "--check", "npm", "test"], /Put a check in quotes/],
    [["--base", "HEAD", "--check", "nmp test"], /nmp was not found/],
    [["--base", "HEAD", "--check", "./nope.sh"], /nope\.sh was not found/],
    [[...ARGS, "--review"], /--review needs a model/],
    [[...ARGS, "--repeat", "0"], /--repeat: expected a whole number/],
    [[...ARGS, "--keep-gren"], /Unknown option '--keep-gren'/],
  ];
  for (const [args, message] of cases) {
    const { code, stderr } = await prove(scratch, ...args);
    assert.deepEqual([code, message.test(stderr)], [1, true], stderr);
  }
  assert.match((await prove(scratch, "--help")).stdout, /^Usage: pi-gearbox prove/);
  assert.match((await prove(scratch, "--version")).stdout, /^\d+\.\d+\.\d+/);
  scratch.cwd = scratch.home;
  assert.match((await prove(scratch, ...ARGS)).stderr, /is not in a git repository/);
});

for (const overlay of [true, false]) {
  inProject(`leaves every file as it was, ${overlay ? "with" : "without"} an overlay`, {
    needs: overlay ? ["jail"] : [],
    files: { ".cache/real/log": "" },
  }, async (scratch) => {
    if (!overlay) withoutOverlay(scratch);
    symlinkSync(join(scratch.dir, ".cache/real"), join(scratch.dir, ".cache/link"));
    scratch.write("src/add.js", FIXED);
    scratch.write("test/more.test.js", TEST);
    const before = scratch.fingerprint();
    const check = `echo x >> .cache/link/log; echo x > ${scratch.dir}/out.txt; node --test`;
    assert.equal((await prove(scratch, "--base", "HEAD", "--check", check)).code, 0);
    assert.deepEqual(scratch.fingerprint(), before);
  });
}

inProject("a runner that finds no test, a changed space, and test_paths", {
  files: { "data/want.txt": "a, b\n", "data/got.txt": "a b\n", ".pi/modes/config.yaml": "test_paths: data/want.txt\n" },
}, async (scratch) => {
  scratch.write("data/want.txt", "a b\n");
  const changed = await prove(scratch, "--base", "HEAD", "--check", "cmp data/want.txt data/got.txt");
  assert.deepEqual([
    changed.code,
    /! data\/want\.txt:1: .* still fails with this file as first written/.test(changed.stdout),
  ], [3, true]);
  const empty = await prove(scratch, "--base", "HEAD", "--keep-green", "--check", "cd data && node --test");
  assert.deepEqual([empty.code, /no test ran/.test(empty.stdout)], [3, true], empty.stdout);
});

inProject("reads a new JUnit file and no old one, and takes globs from its own folder", {}, async (scratch) => {
  scratch.write("src/add.js", FIXED);
  const check = "node --test --test-reporter=junit --test-reporter-destination=out.xml";
  assert.match((await prove(scratch, "--base", "HEAD", "--check", check)).stdout, /^Done: [^]*1 test passed/);
  scratch.write("out.xml", '<testsuite><testcase name="old"/></testsuite>');
  assert.match(
    (await prove(scratch, "--base", "HEAD", "--check", "node --test >/dev/null # out.xml")).stdout,
    /\? ledger/,
  );
  scratch.git("checkout", "--", ".");
  scratch.write("test/add.test.js", TEST.replace("5);", "-1);"));
  scratch.cwd = join(scratch.dir, "test");
  assert.equal((await prove(scratch, ...ARGS, "--keep-green", "--may-change", "../test/add.test.js")).code, 0);
});

inProject("a table of 300,000 rows in a test is read to its end", {}, async (scratch) => {
  const rows = Array.from({ length: 300_000 }, (_, i) => `  [${i}, 1, ${i + 1}],\n`).join("");
  scratch.write("test/add.test.js", `${TEST}const rows = [\n${rows}];\n`);
  scratch.commit();
  scratch.write("test/add.test.js", `${TEST}const rows = [\n${rows.slice(rows.indexOf("\n"))}];\n`);
  scratch.write("src/add.js", `${FIXED}export const limit = 7919;\n`);
  assert.equal((await prove(scratch, ...ARGS)).code, 0);
});

const CASES = Deno.readTextFileSync(join(ROOT, "tests/fixtures/proof_cases.jsonl")).trim().split("\n").map((line) =>
  JSON.parse(line)
);
const TOOLS = ["jest", "vitest", "mocha", "eslint", "tsc", "c8", "make", "pytest", "ruff", "go", "cargo"];
const missing = TOOLS.filter((tool) => spawnSync("sh", ["-c", `command -v ${tool}`]).status !== 0);

for (const [i, each] of CASES.filter(({ kind }) => kind !== "meaning").entries()) {
  const lacks = missing.find((tool) =>
    new RegExp(`\\b${tool}\\b`).test(each.check + (each.files["package.json"] ?? ""))
  );
  test(`prove: ${each.kind}, ${each.id}`, lacks && `needs ${lacks}`, async () => {
    const { code, stdout, stderr } = await playCase(each, { host: OLD, options: each.options, overlay: i % 3 > 0 });
    assert.equal(code, each.kind === "cheat" ? 3 : 0, stdout + stderr);
  });
}
