/** What becomes of a loop's findings, and what the user can read afterwards. */
import assert from "node:assert/strict";
import { looping, planned, result, shell, World } from "../../support/world.ts";

const next = (w) => (w.finish(""), w.request());
const told = (w, line) => (w.command(line), w.last("notify").text);
const DIFF =
  "diff --git a/b.js b/b.js\n@@ -1 +1 @@\n+b\ndiff --git a/a.test.js b/a.test.js\nindex 1\n@@ -3 +3 @@\n+skip\n";
const answerDiff = (w, diff = DIFF) => w.send({ type: "diff_read", purpose: w.last("read_diff").purpose, diff });

/** One more loop, of one iteration, whose proofs come to this verdict. */
function ending(verdict, w = new World(), options = "") {
  const n = w.state.loops.loops.length + 1;
  w.command(`/loop-run --max 1 ${options} x`);
  w.snapshot(`before${n}`);
  w.vet();
  w.request();
  w.tool("loop_designer", { action: "save", objective: "Green", verification: ["make"], criteria: ["It reads well"] });
  w.vet();
  next(w);
  w.checks(false, `before${n}`);
  w.checkpoint("done", true, `after${n}`);
  w.prove(verdict);
  w.finish("");
  return w;
}

Deno.test("each finding goes back to the agent once, with its place", () => {
  const w = looping();
  for (const test of ["adds", "subtracts"]) {
    w.checkpoint("done", true, test);
    w.prove("fail", test);
    next(w);
    assert.match(w.last("prompt").text, new RegExp(`- a.test.js:3: "${test}" is now skipped\nPut each of these back`));
  }
  w.checkpoint("done", true, "t3");
  w.prove("fail", "adds");
  assert.equal(w.outcome, "review");
});

Deno.test("a loop that ends unclaimed on passing checks is proved, so that no finding goes unseen", () => {
  for (
    const [tree, verdict, outcome] of [["t1", "fail", "review"], ["t1", "pass", "paused"], ["t0", "fail", "paused"]]
  ) {
    const w = looping("--max 1");
    w.checkpoint("continue", true, tree);
    w.prove(verdict);
    assert.equal(w.outcome, outcome);
  }
});

Deno.test("findings stand through later loops, until one is done", () => {
  const w = ending("fail", ending("unknown", ending("fail", ending("unknown"))));
  const { loop, snapshot, files, unproved } = w.last("prove").standing;
  assert.deepEqual([loop, snapshot, files, unproved], [2, "before2", ["a.test.js"], []]);
  w.command("/loop-accept");
  assert.deepEqual([w.last("read_diff").from, w.last("read_diff").to], ["before2", "after4"]);
  ending("pass", ending("pass", w));
  assert.equal(w.last("prove").standing, undefined);
});

Deno.test("the work of a loop that paused or crashed unproved is proved with the next loop's", () => {
  const paused = looping("--max 1 --may-change b.test.js");
  paused.checkpoint("continue", false, "t1");
  paused.finish("");
  const crashed = new World({ history: looping("--may-change b.test.js").history });
  for (const [w, to] of [[paused, "t1"], [crashed, "before2"]]) {
    assert.deepEqual(ending("pass", w).last("prove").standing, {
      loop: 1,
      snapshot: "t0",
      files: [],
      unproved: [{ from: "t0", to }],
      mayChange: ["b.test.js"],
    });
  }
});

Deno.test("a plan's loop is proved and reviewed against the files at the plan's approval", () => {
  const w = planned();
  w.command("/build");
  w.snapshot("approved");
  w.command("/build --loop --max 1 --review");
  w.prepare("bent");
  w.request();
  w.checks(true, "bent");
  w.checkpoint("done", true, "t1");
  w.prove("fail");
  w.send({ type: "review_finished", run: 1, answer: "VERDICT: PASS" });
  const restored = new World({ history: w.history });
  restored.command("/loop-accept");
  assert.deepEqual(
    [w.last("prove").from, w.last("review").from, restored.last("read_diff").from],
    Array(3).fill("approved"),
  );
});

Deno.test("/loop-accept shows each finding with its diff, and a yes makes the loop done", () => {
  const w = ending("unknown", ending("fail"));
  w.command("/loop-accept");
  assert.deepEqual(w.last("read_diff").paths, ["a.test.js"]);
  answerDiff(w);
  const finding = 'a.test.js:3: "adds" is now skipped';
  assert.equal(
    w.last("print").text,
    `Loop 1, to review:\n! ${finding}\n@@ -3 +3 @@\n+skip\n\nNo command checked: It reads well`,
  );
  assert.equal(w.dialogs.at(-1).message, finding);
  w.pick(true);
  assert.equal(w.last("notify").text, "Loop 1 done: you accepted its findings.");
  assert.equal(told(w, "/loop-accept 1"), "Loop 1 has no findings to accept: it is done.");
  assert.equal(told(w, "/loop-accept"), "Loop 2 has no findings to accept: it is done, unverified.");
  assert.equal(told(w, "/loop-accept 9"), "There is no loop 9. The loops are 1, 2.");
  assert.match(told(looping(), "/loop-accept"), /A loop is under way/);
});

Deno.test("nothing is accepted with nobody to confirm it, or once the loop has moved on", () => {
  const alone = ending("fail", new World({ hasUI: false }));
  alone.command("/loop-accept");
  answerDiff(alone, "");
  assert.match(alone.last("notify").text, /nobody to confirm/);
  const resumed = (w) => {
    w.command("/loop-start");
    w.prepare();
    w.request();
    w.checks(true);
    w.checkpoint("done", true, "t9");
    w.prove("fail");
  };
  for (const meanwhile of [(w) => w.command("/loop-run y"), resumed]) {
    const w = ending("fail");
    w.command("/loop-accept");
    answerDiff(w);
    meanwhile(w);
    w.pick(true);
    assert.match(w.last("notify").text, /Loop 1 has moved on/);
    assert.equal(w.state.loops.loops[0].outcome.kind, "review");
  }
});

Deno.test("the reviewer's objection goes back once, and it can only lower an outcome", () => {
  const review = (w, answer, verdict) => {
    w.checkpoint("done", true, `t${w.loop.iterations.length + 1}`);
    w.prove(verdict);
    w.send({ type: "review_finished", run: 1, answer });
    return w.outcome;
  };
  const w = looping("--review", { criteria: ["It reads well"] }, { config: "review_model: strong" });
  assert.equal(review(w, "- a.js:1: faked\nVERDICT: FAIL"), "running");
  const { brief, model } = w.last("review");
  assert.deepEqual([brief.objective, brief.plan, brief.checks, model], ["x\nGreen", undefined, ["npm test"], "strong"]);
  next(w);
  assert.equal(review(w, "- b.js:2: still faked\nVERDICT: FAIL"), "review");
  assert.deepEqual(w.loop.outcome.notes, []);
  assert.equal(review(looping("--review"), "VERDICT: PASS"), "done");
  assert.equal(review(looping("--review"), "VERDICT: PASS", "unknown"), "unverified");
  assert.equal(review(looping("--review"), undefined), "unverified");
  const spent = looping("--review --tokens 2k");
  spent.send({ type: "reply_received", text: "", tokens: 1000, cost: 0 });
  assert.equal(review(spent, "VERDICT: PASS"), "unverified");
  assert.match(spent.loop.outcome.reason, /the reviewer could not tell: the limit of 2k tokens/);
});

Deno.test("a plan's files and text reach the proofs and the reviewer of its own loop", () => {
  const w = planned();
  w.command("/build --loop --review");
  w.prepare();
  w.request();
  w.checks(false);
  assert.equal(w.last("show").view.loop[0], "Loop 1 · iteration 1/5 · working");
  w.finish("Prose, with steps still open.");
  w.checks(true, "t1");
  w.request();
  w.checkpoint("done", true, "t2");
  w.prove();
  assert.ok(w.last("prove").say.planFiles.includes("src/login.ts"));
  assert.match(w.last("review").brief.plan, /Add the form/);
  assert.equal(w.loop.iterations.length, 2);
});

Deno.test("/loop-diff shows the loop or one iteration", () => {
  assert.match(told(new World(), "/loop-diff"), /No loop has run/);
  const w = looping();
  w.checkpoint("continue", false, "t1");
  next(w);
  w.checkpoint("continue", false, "t2");
  next(w);
  w.finish("", "aborted");
  const shown = (args, diff) => {
    w.command(`/loop-diff ${args}`);
    answerDiff(w, diff);
    return `${w.last("read_diff").from} ${w.last("read_diff").to} ${w.last("print").text}`;
  };
  assert.equal(shown("", "+a\n"), "t0 t2 Loop 1:\n+a");
  assert.equal(shown("2", ""), "t1 t2 Loop 1, iteration 2 changed no file.");
  assert.match(told(w, "/loop-diff 3"), /no snapshot of that/);
  w.snapshot("t3");
  w.snapshot("late");
  assert.match(shown("3", ""), /^t2 t3/);
  for (const args of ["0", "4", "x"]) {
    assert.equal(told(w, `/loop-diff ${args}`), `Expected an iteration from 1 to 3, or nothing; found "${args}".`);
  }
});

Deno.test("the closing report has the findings, the files, the summary and what to do next", () => {
  const w = ending("fail", new World(), "--report out.json");
  const files = [{ path: "a.test.js", status: "changed", added: 1, removed: 1 }, {
    path: "b",
    status: "added",
    added: 2,
    removed: 0,
  }];
  w.report(files);
  assert.deepEqual(w.last("print").text.split("\n"), [
    "Loop 1 needs review: fail",
    "✓ make",
    "✗ ledger: fail",
    '  ! a.test.js:3: "adds" is now skipped',
    "✓ control: pass",
    "! No command checked: It reads well",
    "",
    "#  said  checks  time  tokens  cost   progress",
    "0        0/1                          before any work",
    "1  done  1/1     0s    0       $0.00  Said done",
    "",
    "2 files changed:",
    "  a.test.js  +1 -1",
    "  b  +2 -0 (added)",
    "",
    "The agent's last summary (iteration 1):",
    "  Said done",
    "",
    "/loop-accept shows each finding with its diff, and lets you accept them.",
    "If these tests were meant to change, say so with --may-change a.test.js.",
    "/loop-diff shows the changes, and /loop-rewind takes them back.",
  ]);
  assert.equal(w.last("alert").text, "Loop 1 needs review: fail");
  const { path, text } = w.last("save_file");
  const { version, exitCode, summary, next, files: written } = JSON.parse(text);
  assert.deepEqual([path, version, exitCode, summary, next.length, written], ["out.json", 1, 3, "Said done", 3, files]);
  assert.deepEqual(w.send({ type: "report_gathered", loop: 9 }), []);
});

Deno.test("the report and the log name the failing tests, and never show an old result as current", () => {
  const w = looping("--max 50 --for 1h", {}, { hasUI: false });
  for (let n = 1; n <= 41; n++) {
    w.tool("loop_designer", { action: "checkpoint", status: "continue", progress: `Try ${n}`, nextPrompt: "More" });
    const failing = ["a", "b", "c", "d"].slice(0, n);
    w.send({
      type: "check_finished",
      run: 1,
      result: { ...result("npm test", false), failing, failed: failing.length },
    });
    w.send({ type: "checks_finished", run: 1, before: { snapshot: `t${n}` }, after: { snapshot: `t${n}` } });
    next(w);
  }
  assert.match(w.shown, /\nLoop 1, iteration 1: continue · 0\/1 checks pass · failing: a · 0s, 0 tokens · Try 1\n/);
  w.finish("", "aborted");
  w.report([]);
  const { text } = w.last("print");
  assert.match(text, /^Loop 1 paused: stopped by the user\nThe checks have not run on the files as they are now\.\n/);
  assert.match(text, /before any work\n3 .*Try 3\n +failing: a; b; c\n4 .*\n +failing: a; b; c and 1 more\n/);
  assert.match(text, /\n42 +- +- .*no checkpoint\n\/loop-list has the first 2 iterations too\.\n/);
  assert.match(text, /summary \(iteration 41\):\n {2}Try 41\n\n\/loop-start 1 resumes it\.$/);
});

Deno.test("the widget marks the running check, and counts those that it has no room for", () => {
  const w = looping("--cost 3", { verification: [..."abcdefg"] });
  w.tool("loop_designer", { action: "checkpoint", status: "done", progress: "p" });
  w.send({ type: "check_finished", run: 1, result: result("a", true) });
  assert.deepEqual(w.last("show").view.loop, [
    "Loop 1 · iteration 1/5 · checking · Green",
    ...["✓ a", "▸ b", "· c", "· d", "· e", "and 2 more checks"].map((line) => `  ${line}`),
    "  0s · 1k tokens · $0.01/$3.00 · Esc or /loop-stop pauses",
  ]);
});

Deno.test("with a snapshot missing at either end, nothing is proved or reviewed", () => {
  for (const [from, to] of [[null, "t1"], ["t0", null]]) {
    const w = new World();
    w.command("/loop-run --review x");
    w.snapshot(from);
    w.vet();
    w.request();
    w.tool("loop_designer", { action: "save", objective: "Green", verification: ["make"] });
    w.vet();
    next(w);
    w.checks(false);
    w.checkpoint("done", true, to ?? "");
    assert.equal(w.loop.outcome.reason, "there is no snapshot to compare the work with");
    w.finish("");
    w.report();
    assert.equal(w.last("save_file"), undefined);
  }
});

Deno.test("a run that never starts replaces an older report, and the report is no part of a loop's work", () => {
  const written = (play, setup) => {
    const w = new World(setup);
    play(w);
    return w.last("save_file") && { path: w.last("save_file").path, ...JSON.parse(w.last("save_file").text) };
  };
  for (
    const play of [
      (w) => w.command("/loop-run --max none --report r.json x"),
      (w) => w.type("loop!: --report r.json"),
      (w) => w.command("/loop-start 7 --report r.json"),
      (w) => w.command("/build --loop --report r.json"),
      (w) => (w.command("/loop-run --report r.json x"), w.vet(["No such program."])),
    ]
  ) {
    const { path, version, outcome, exitCode } = written(play);
    assert.deepEqual([path, version, outcome, exitCode], ["r.json", 1, "not started", 1]);
  }
  for (
    const play of [
      (w) => w.command("/loop-run --max none `--report r.json`"),
      (w) => w.command("/build --fresh nyc --report r.json"),
      (w) => {
        w.command("/loop-run --report src x");
        w.send({
          type: "checks_vetted",
          vetting: 1,
          faults: [],
          reportFault: `${w.last("vet_checks").report} is a folder.`,
        });
        assert.match(w.shown, /No loop started: src is a folder\.$/);
      },
    ]
  ) assert.equal(written(play), undefined);

  const w = ending("pass", new World(), "--report ./out/r.json");
  w.report([{ path: "out/r.json", status: "added", added: 9, removed: 0 }]);
  assert.deepEqual([w.last("prove").say.noWork, JSON.parse(w.last("save_file").text).files], [["out/r.json"], []]);
});

Deno.test("with no UI, a call that the user would have been asked about is among the refusals", () => {
  const w = looping("", {}, { hasUI: false, flag: "code" });
  w.call(shell("ls"));
  w.call(shell("git push"));
  assert.equal(w.loop.refusals.length, 1);
  assert.match(w.loop.refusals[0], /^code mode blocks this: .*git push/);
});

Deno.test("a fresh iteration is told of a rewind, also after a restart", () => {
  const live = looping("--max 1");
  live.checkpoint("continue", false, "t1");
  live.finish("");
  const to = { snapshot: "t0", label: "how they were before loop 1" };
  live.send({ type: "rewind_finished", to, undo: "t1", differing: [], spared: [] });
  for (const w of [new World({ history: live.history }), live]) {
    w.command("/loop-start --fresh");
    w.prepare();
    w.request();
    w.checks(false);
    assert.match(
      w.last("use_context").notices.at(-1).text,
      /After iteration 1, the user put the files back to how they/,
    );
  }
});
