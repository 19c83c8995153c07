/** The parts of a loop that need no session: waits, numbers, limits, and what a check comes to. */
import assert from "node:assert/strict";
import { beats, median } from "../../core/loop/aim.ts";
import { blockedResult, checkFault, checkResult, programsNeeded } from "../../core/loop/check.ts";
import { withUsersChanges } from "../../core/loop/claims.ts";
import { maxOf } from "../../core/loop/limits.ts";
import { readingOf, valueIn } from "../../core/loop/reading.ts";
import { retryTime } from "../../core/loop/retry.ts";
import { echo } from "../../core/loop/widget.ts";
import { pathMatcher } from "../../core/proof/sides.ts";
import { tidyInput, TOOLS } from "../../mod.ts";
import { shell } from "../support/world.ts";

Deno.test("retryTime waits for what passes, as long as the provider says and the run allows", () => {
  const wait = (error, { count = 1, now = 0, time, resetAt } = {}) => {
    const until = retryTime({ options: { time }, startedAt: -1000 }, error, { since: 0, count }, now, resetAt);
    return typeof until === "string" ? until.replace(`the model's provider failed: ${error}`, "pause") : until - now;
  };
  for (const error of ["429", "Overloaded", "fetch failed", "503 busy"]) assert.equal(wait(error), 5000, error);
  for (const error of ["401 try again", "429 insufficient_quota", "no such model"]) assert.equal(wait(error), "pause");
  for (
    const [error, result] of [
      ["429 You exceeded your quota, check your plan and billing details. Please retry in 35s.", 35_000],
      ["429 You exceeded your quota, check your plan and billing details.", "pause"],
      ["429 Slow down. Upgrade at https://example.com/settings/billing", 5000],
      ["Rate limit reached. Add a billing method to raise it.", 5000],
      ["429 Shorten the context length, or try again in 9s", 9000],
      ["504 The server took too long to respond", 5000],
      ["The request is taking too long", 5000],
      ["500 The prompt is too long", "pause"],
      ["402 Pay, then try again in 9s", "pause"],
    ]
  ) assert.equal(wait(error), result, error);
  assert.deepEqual([2, 3, 9].map((count) => wait("429", { count })), [10_000, 20_000, 60_000]);
  for (
    const [said, delay] of [
      ["try again in 1m 30s", 90_000],
      ["try again in 20ms", 1000],
      ["Retry-After: 42", 42_000],
      ['"resets_in_seconds": 7', 7000],
      ["retry after 0", 5000],
    ]
  ) assert.equal(wait(`429 ${said}`), delay, said);
  assert.equal(wait("usage limit|1000000060", { now: 1e12, time: 2e12 }), 60_000);
  assert.equal(wait("429 try again in 9s", { resetAt: 30_000 }), 30_000);
  assert.equal(wait("429", { now: 9000, resetAt: 8000 }), 5000);
  assert.equal(wait("429", { now: 598_000 }), 2000);
  assert.equal(wait("429", { now: 600_000 }), "pause (it was tried for 10m)");
  assert.equal(wait("429 try again in 2h"), "pause (it resets in 2h, which is longer than this run may wait)");
  assert.equal(wait("429 try again in 2h", { time: 8 * 3_600_000 }), 7_200_000);
  assert.equal(wait("429", { time: 3000 }), 2000);
});

Deno.test("an aim's number is the last that its command prints, and only a better one beats the best", () => {
  const read = (output, more) => readingOf("size", { status: 0, output, ...more });
  const number = (output, more) => read(output, more).value ?? read(output, more);
  for (
    const [output, value, unit] of [
      ["real\t0m1.234s", 1.234, "s"],
      ["took 1m30s", 90, "s"],
      ["1h 2m", 3720, "s"],
      ["0:01.25elapsed", 1.25, "s"],
      ["1234 dist/main-3f2a.js", 1234],
      ["1234 dist/2/app2-3.js 3f2a.css 9-lives 1_b", 1234],
      ["score=0.91 (v2).", 0.91],
      ["p95: 12ms", 12, "ms"],
      ["4.0K\tdist", 4, "K"],
      ["120fps", 120],
      ["12/15 pass", 15],
      ["total:85%.", 85],
    ]
  ) assert.deepEqual(read(`7 before\n${output}\nbye`), { value, unit, line: output.replace("\t", " ") });
  const pairs = [["1.5M", "K"], ["1.2 MB", "kB"], ["980ms", "s"], ["2K", undefined], ["980", "KB"], ["3s", "K"]];
  assert.deepEqual(pairs.map(([output, unit]) => valueIn(read(output), unit)), [1536, 1200, 0.98, 2048, 0.98, 3]);
  assert.deepEqual(["3 files, 1,024.5 kB\n", "v1.2.3 took -2e3ms", "\x1b[32m.5\x1b[0m"].map((text) => number(text)), [
    1024.5,
    -2000,
    0.5,
  ]);
  assert.equal(number(""), "`size` printed no number");
  assert.equal(number("1e999"), "`size` printed no number: 1e999");
  assert.equal(number("7", { status: 1 }), "`size` failed (exit 1): 7");
  assert.equal(number("7", { ended: "timeout" }), "`size` did not end in time: 7");
  assert.deepEqual([median([10, 2, 3]), median([4, 1])], [3, 2.5]);
  const better = (direction) => [4, 5, 6, "4", undefined].filter((value) => beats({ direction }, value, 5));
  assert.deepEqual([better("minimize"), better("maximize")], [[4], [6]]);
});

Deno.test("more than 25 iterations need a budget", () => {
  const given = [{}, { max: 99 }, { max: 99, time: 1 }, { max: 99, tokens: 1 }, { max: 999, cost: 1 }];
  assert.deepEqual(given.map(maxOf), [5, 25, 99, 99, 500]);
});

const checked = (exit, more) =>
  checkResult("make", { status: 1, output: "", ...exit }, { timeout: 2000, cwd: "/p", ...more });

Deno.test("checkResult says how a check ended", () => {
  for (
    const [exit, round, passed, summary] of [
      [{ status: 0, output: "fine" }, 1, true, "passed"],
      [{ status: 0 }, 3, true, "passed 3 times"],
      [{ status: 0, leftProcesses: true }, 1, true, "passed; the processes that it left were ended"],
      [{}, 2, false, "exit 1 on run 2"],
      [{ status: "SIGSEGV" }, 1, false, "SIGSEGV"],
      [{ status: 0, ended: "timeout", leftProcesses: true }, 1, false, "timed out after 2s"],
      [{ ended: "output" }, 1, false, "ended after 64 MB of output"],
    ]
  ) assert.deepEqual(checked(exit, { round }), { command: "make", passed, summary, tail: "" });
  assert.deepEqual(blockedResult("rm a", "No."), { command: "rm a", passed: false, summary: "blocked", tail: "No." });
  assert.equal(checkFault("a\nb", "No."), "The check `a b` cannot run: No.");
});

Deno.test("checkResult shows the failing tests, or else the output without the runner's frames", () => {
  const output = "Oops\r\n    at f (file:///p/a.js:1)\n    at run (node:internal/x:2)\n";
  const end = "Oops\n    at f (a.js:1)";
  const failing = (...tests) =>
    checked({ output }, { report: { tests: tests.map((test) => ({ status: "failed", ...test })) } });
  assert.equal(failing({ name: "fine", status: "passed" }).tail, end);
  const two = failing({ name: "a", file: "/p/t.js", line: 3, message: "1\n\n2" }, { name: "b", file: "u.js" });
  assert.deepEqual([two.tail, two.failed, two.failing], ["a (t.js:3)\n1\n2\nb (u.js)", 2, ["a", "b"]]);
  assert.equal(failing({ name: "t.js", file: "t.js", isFile: true, message: "failed" }).tail, `t.js\nfailed\n${end}`);
  const many = failing(...[..."abcdefghijkl"].map((name) => ({ name, message: "no" })));
  assert.match(many.tail, /^a\nno\n[^]*e\nno\nAlso failing: f, g, .*l$/);
  assert.deepEqual([many.failed, many.failing.length], [12, 10]);
});

Deno.test("programsNeeded stops at the first command that could make the others", () => {
  const needed = (command, needsScripts = true) => programsNeeded(shell(command).command, { needsScripts }).join();
  assert.equal(needed("ls > out && make && jest"), "ls,make");
  assert.equal(needed("ls && ./run.sh"), "ls,./run.sh");
  assert.equal(needed("ls && ./run.sh", false), "ls");
  assert.equal(needed("cd a && ./run.sh"), "cd");
  assert.equal(needed("cd a && /bin/x"), "cd,/bin/x");
  assert.equal(needed("$(cat tool) test"), "cat");
});

Deno.test("echo repeats every option that was given, and no other", () => {
  assert.equal(echo("x", [], { checks: [] }), "Objective: x\nLimits: 5 iterations, 10m for each check");
  const limits = { max: 1, time: 60_000, tokens: 5000, cost: 2, fresh: true, checkTimeout: 1000 };
  const say = { mayChange: ["a"], keepGreen: true, repeat: 3, review: true };
  assert.deepEqual(
    echo("x", ["make"], { checks: ["lint"], ...limits, ...say, aim: { direction: "minimize", command: "du" } })
      .split("\n").slice(1),
    [
      "Limits: 1 iteration, 1m, 5k tokens, $2.00, 1s for each check, a fresh context each time",
      "Check: make",
      "Check: lint",
      "To minimize: du",
      "Proofs: a may change; the checks need only stay green; they must pass 3 times in a row; a reviewer reads the result",
    ],
  );
});

Deno.test("tidyInput reads a call as the model meant it, and leaves the rest to be refused", () => {
  const tidy = (tool, input) => tidyInput(TOOLS.find(({ name }) => name === tool), input);
  assert.deepEqual(
    tidy("loop_designer", {
      action: "",
      id: 0,
      progress: "",
      status: null,
      autoStart: false,
      objective: "[1]",
      other: "[1]",
    }),
    { action: "", autoStart: false, objective: "[1]", other: "[1]" },
  );
  for (const [given, meant] of [['["a"]', ["a"]], ["make", ["make"]], ["null", ["null"]], ["1", ["1"]], [7, 7]]) {
    assert.deepEqual(tidy("loop_designer", { verification: given }), { verification: meant });
  }
  assert.deepEqual(tidy("questionnaire", JSON.stringify({ questions: ['{"question": "Why?", "options": null}'] })), {
    questions: [{ question: "Why?" }],
  });
  for (const input of [null, "text", [1]]) assert.deepEqual(tidy("plan", input), input);
});

Deno.test("a file that the user changed excuses that file and no other", () => {
  const own = ["conftest.py", "app/(shop)/[id].test.js", "*.js"];
  const mayChange = pathMatcher(withUsersChanges({ mayChange: ["given"] }, own).mayChange);
  const others = ["sub/conftest.py", "app/shop/i.test.js", "a.js"];
  assert.deepEqual(["given", ...own, ...others].filter(mayChange), ["given", ...own]);
});
