import assert from "node:assert/strict";
import { loopPrefix } from "../../core/session/commands.ts";
import { parseBlueprintFile } from "../../core/loop/blueprint_file.ts";
import { checkResult, programsNeeded } from "../../core/loop/check.ts";
import { parseOptions } from "../../core/loop/option_text.ts";
import { NO_OPTIONS } from "../../core/loop/options.ts";
import { writeYaml } from "../../core/util/yaml.ts";
import { shell } from "../support/world.ts";

Deno.test("parseOptions: options stand anywhere, and the rest is the objective", () => {
  const cases = [
    ["--max 3 fix it", "fix it", { max: 3 }],
    ["fix --max=3 it --fresh", "fix it", { max: 3, fresh: true }],
    ["don't break it --for 1h30m --check-timeout 90sec", "don't break it", { time: 5_400_000, checkTimeout: 90_000 }],
    ["x --tokens 500k --cost $2.50", "x", { tokens: 500_000, cost: 2.5 }],
    ["x --tokens 1,500,000", "x", { tokens: 1_500_000 }],
    [`--check "grep -q \\"a --max 9\\" b" --check='ls | wc' x`, "x", { checks: ['grep -q "a --max 9" b', "ls | wc"] }],
    ["—check “npm test” —max 2 x", "x", { checks: ["npm test"], max: 2 }],
    ['fit 13" screens --max 2 --check "npm test"', 'fit 13" screens', { max: 2, checks: ["npm test"] }],
    ["--may-change a --keep-green --may-change 'b c' --repeat 3 --review x", "x", {
      mayChange: ["a", "b c"],
      keepGreen: true,
      repeat: 3,
      review: true,
    }],
    ['--minimize "node b.js" --report out.json x', "x", {
      aim: { command: "node b.js", direction: "minimize" },
      report: "out.json",
    }],
    ["--max 2 fix:\n```\n$ node --check bin/seed.js\n```\n--fresh", "fix:\n```\n$ node --check bin/seed.js\n```", {
      max: 2,
      fresh: true,
    }],
    ["fix\n~~~\nnode --check a.js", "fix\n~~~\nnode --check a.js", {}],
    [
      "fix\n> node --check a.js\nand 'x --max 3' or “y --for z”",
      "fix\n> node --check a.js\nand 'x --max 3' or “y --for z”",
      {},
    ],
    ["add --verbose, --force and --host flags", "add --verbose, --force and --host flags", {}],
    ['make `tool --max 9` and "--cost" work\nwell', 'make `tool --max 9` and "--cost" work\nwell', {}],
  ];
  for (const [input, text, options] of cases) {
    const parsed = parseOptions(input);
    assert.deepEqual([parsed.text, parsed.options], [text, { checks: [], ...options }], input);
  }
});

Deno.test("parseOptions: a bad value or a near miss is an error", () => {
  const cases = [
    ...["0", "-1", "2.5", "many", "1e3"].map((value) => [`--max ${value}`, /^--max: expected a whole number/]),
    ["--for 30", /expected a time with its unit/],
    ["--for 9999h", /expected a time/],
    ["--tokens 1.5", /expected a count/],
    ["--cost 2,50", /expected dollars/],
    ["x --check\nnpm", /on the same line/],
    ['x --check "npm\ntest"', /on the same line/],
    ["--repeat 101", /from 1 to 100/],
    ["--minimize a --maximize b", /expected one command/],
    ["x --max", /--max needs a value/],
    ["--max --fresh", /--max needs a value/],
    ['--check "npm test x', /matching quotes/],
    ['--check ""', /needs a value/],
    ["--fresh=no", /takes no value/],
    ["--cots 2", /Did you mean --cost/],
    ["--chekc x", /Did you mean --check/],
    ["--token 5", /Did you mean --tokens/],
    ["--max-iterations 3", /Did you mean --max\?/],
    ["--budget 3", /Did you mean --cost/],
  ];
  for (const [input, error] of cases) assert.match(parseOptions(input).error, error, input);
});

Deno.test("loopPrefix: only the prefixes start a loop", () => {
  const kinds = [
    "loop: a",
    "#loop a",
    "/design-loop a",
    "Loop!: a",
    "#loop! a",
    "/run-loop a",
    "loop a",
    "#loops a",
    "the loop: a",
  ].map((text) => loopPrefix(text)?.request.kind);
  assert.deepEqual(kinds, ["design", "design", "design", "run", "run", "run", undefined, undefined, undefined]);
});

Deno.test("parseBlueprintFile: what was saved comes back, and typed options go over the file's", () => {
  const text = writeYaml({
    objective: "a: b\n#c",
    verification: "npm test",
    checks: ["make"],
    max: 3,
    for: "1h",
    cost: undefined,
  });
  const { blueprint, options } = parseBlueprintFile(text, "a.yaml", { checks: ["ls"], max: 9 });
  assert.deepEqual([blueprint.objective, blueprint.nextPrompt, blueprint.verification], ["a: b\n#c", "a: b\n#c", [
    "npm test",
  ]]);
  assert.deepEqual(options, {
    checks: ["make", "ls"],
    fromFile: ["make"],
    mayChange: undefined,
    max: 9,
    time: 3_600_000,
  });
  assert.match(
    parseBlueprintFile("objective: a\nmax: none", "a.yaml", NO_OPTIONS),
    /^a.yaml:2: max: expected a whole number/,
  );
  assert.match(parseBlueprintFile("", "a.yaml", NO_OPTIONS), /objective: is missing/);
  assert.match(parseBlueprintFile(`objective: ${"a".repeat(60_000)}`, "a.yaml", NO_OPTIONS), /over 50000 characters/);
});

Deno.test("checkResult: a failure keeps the printable end of its output", () => {
  const exit = { status: 1, leftProcesses: false, output: `${"early\n".repeat(1000)}\x1b[31mlast\x1b[0m\r\n` };
  const { summary, tail } = checkResult("x", exit, { timeout: 1000, cwd: "/project" });
  assert.deepEqual([summary, tail.length <= 2000, tail.endsWith("early\nlast")], ["exit 1", true, true]);
  const summaries = [{ status: 0, ended: "timeout" }, { ended: "output" }, { status: "SIGSEGV" }, {
    status: 0,
    leftProcesses: true,
  }].map((more) => checkResult("x", { ...exit, ...more }, { timeout: 90_000, cwd: "/project" }));
  assert.deepEqual(summaries.map(({ passed, summary }) => [passed, summary]), [
    [false, "timed out after 1m30s"],
    [false, "ended after 64 MB of output"],
    [false, "SIGSEGV"],
    [true, "passed; the processes that it left were ended"],
  ]);
});

Deno.test("programsNeeded: only those that nothing before them could provide", () => {
  const needed = (command) => programsNeeded(shell(command).command, { needsScripts: true });
  assert.deepEqual([needed("./check.sh"), programsNeeded(shell("./check.sh").command, {})], [["./check.sh"], []]);
  assert.deepEqual([
    needed("npx vitest"),
    needed("make && ./out/test"),
    needed("cd a && ./check.sh"),
    needed("ls | foo"),
  ], [["npx"], ["make"], ["cd"], ["ls", "foo"]]);
});
