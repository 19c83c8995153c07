/** A loop that aims at a number keeps only what is best, and ends on it. */
import assert from "node:assert/strict";
import { result, World } from "../../support/world.ts";

function aiming(options = "", setup = {}) {
  const w = new World(setup);
  w.command(`/loop-run --minimize size ${options} x`);
  w.snapshot("t0");
  w.vet([], 10);
  w.design();
  w.checks(true);
  return w;
}

const revert = (w, tree = { snapshot: w.last("revert").to }) =>
  w.send({ type: "reverted", run: w.last("revert").run, tree });

/** One iteration that comes to this number. It returns the next prompt. */
function trying(w, value, { status = "continue", passes = true, verdict } = {}) {
  const tree = `t${w.loop.iterations.length + 1}`;
  w.tool("loop_designer", { action: "checkpoint", status, progress: `Tried ${tree}`, nextPrompt: "Go on" });
  w.checks(passes, tree, { ...w.last("run_checks"), value });
  if (w.phase === "proving") w.prove(verdict);
  if (w.phase === "reverting") revert(w);
  w.finish("");
  if (w.phase === "due") w.request();
  return w.last("prompt").text;
}

const diffOf = (w, n = "") => (w.command(`/loop-diff ${n}`), `${w.last("read_diff").from} ${w.last("read_diff").to}`);

Deno.test("an iteration is kept only if it passes, is the best, and holds up", () => {
  const w = aiming("--max 7", { hasUI: false });
  assert.match(
    w.last("use_context").notices.at(-1).text,
    /The aim is to minimize the number that `size` prints, now 10/,
  );
  assert.match(trying(w, 7), /The last change was kept, at 7\. The best is 7\. Go on$/);
  assert.deepEqual([w.last("prove").say.keepGreen, w.last("prove").aim], [true, "size"]);
  assert.match(trying(w, 7), /undone, as it gave 7\. The best is 7/);
  assert.match(trying(w, 1, { passes: false }), /undone, as a check failed/);
  assert.match(trying(w, "`size` failed"), /undone, as `size` failed/);
  assert.match(trying(w, 0, { verdict: "fail" }), /The best is 7\. The checks pass, but[^]*Find another way/);
  assert.equal(w.last("revert").to, "t1");
  assert.match(w.last("show").view.loop.join(), /best so far: 7, from 10/);
  trying(w, 3);
  trying(w, 5, { passes: false });
  assert.deepEqual([w.outcome, w.last("revert").to], ["done", "t6"]);
  assert.match(w.shown, /iteration 6: continue · 1\/1 checks pass · number 3 · /);
  w.report();
  const { text } = w.last("print");
  assert.match(
    text,
    /^Loop 1 done: the check passes\n✓ npm test\n✓ ledger: pass\n✓ control: the number went from 10 to 3\n/,
  );
  assert.match(text, /Not kept, for what the proofs found:\n! iteration 5: a\.test\.js:3.*\n\n/);
  assert.match(text, /number.*\n0 +1\/1 +10 .*\n1 .* 7 kept .*\n2 .* 7 +0s.*\n3 .*\n4 .*1\/1 +- /);
  assert.doesNotMatch(text, /goes back to the best/);
  assert.deepEqual([diffOf(w), diffOf(w, 1), diffOf(w, 6)], ["t0 t6", "t0 t1", "t1 t6"]);
});

Deno.test("with no better number, a claim is unverified and a limit is a pause", () => {
  const [claimed, limited] = [aiming(), aiming("--max 1")];
  trying(claimed, 11, { status: "done" });
  trying(limited, 11);
  assert.deepEqual([claimed, limited].map(({ loop: { outcome } }) => `${outcome.kind}: ${outcome.reason}`), [
    "unverified: no iteration that was kept beat 10",
    "paused: the limit of 1 iteration was reached, and no iteration that was kept beat 10",
  ]);
  claimed.report([]);
  assert.doesNotMatch(claimed.last("print").text, /--keep-green|have not run|npm test/);
});

Deno.test("a limit in mid-iteration puts the best files back once the turn is over", () => {
  for (const inTurn of [true, false]) {
    const w = aiming("--for 1m");
    trying(w, 7);
    if (!inTurn) w.fail("429 try again in 50s");
    w.wait(60);
    if (inTurn) {
      w.type("Hello?");
      w.wait(1);
      assert.deepEqual([w.phase, w.last("revert"), w.state.loops.requestsLeft], ["closing", undefined, 0]);
      w.finish("", "aborted");
    }
    w.wait(1);
    assert.equal(w.effects.filter(({ type }) => type === "revert").length, 1);
    revert(w);
    assert.deepEqual([w.outcome, w.last("revert").to, w.loop.iterations.length], ["done", "t1", 2]);
  }
});

Deno.test("files that cannot go back pause the loop, and the report names the best", () => {
  const w = aiming();
  trying(w, 7);
  w.finish("Prose is no claim.");
  w.checks(true, "t2", { ...w.last("run_checks"), value: 9 });
  revert(w, { error: "no room" });
  w.report();
  assert.match(
    w.last("print").text,
    /^Loop 1 paused: the files could not be put back.*no room\n\n[^]*\/loop-rewind 1 goes back/,
  );
});

/** A loop that went from 10 to 5, and was stopped in its second iteration. */
function stopped() {
  const w = aiming();
  trying(w, 5);
  w.finish("", "aborted");
  w.snapshot("half");
  return w;
}

/** Resumes it as far as the first checks, on files that have this number once the unfinished work is taken back. */
function resume(w, snapshot, value, options = "") {
  w.command(`/loop-start ${options}`);
  w.snapshot("paused");
  const { vetting } = w.last("vet_checks");
  const undone = { paths: ["a.js"], tree: { snapshot } };
  w.send({ type: "checks_vetted", vetting, faults: [], value, unit: "kB", line: `size ${value} kB`, undone });
  w.request();
  w.checks(true, snapshot);
  if (w.phase === "proving") w.prove();
  return w;
}

const control = ({ loop: { outcome } }) => outcome.proofs.find(({ name }) => name === "control").summary;

Deno.test("a resumed loop takes the unfinished iteration back, and keeps its first number and its best", () => {
  for (const tree of ["t1", "with the user's notes"]) {
    const w = resume(new World({ history: stopped().history }), tree, 5);
    assert.deepEqual(w.last("vet_checks").unfinished, { from: "t1", to: "half" });
    assert.match(w.shown, /Iteration 2 was not kept, and its files went back: a\.js\. .*\/loop-rewind 2 restores/);
    assert.match(w.shown, /The number is now 5 kB, from this line: size 5 kB/);
    assert.doesNotMatch(w.last("prompt").text, /The last change/);
    trying(w, 20, { status: "done" });
    assert.equal(w.last("run_checks").unit, "kB");
    assert.deepEqual([w.outcome, w.last("revert").to, control(w)], ["done", tree, "the number went from 10 to 5"]);
    w.command("/loop-start");
    assert.deepEqual([w.last("vet_checks").unfinished, w.last("vet_checks").unit], [undefined, "kB"]);
  }
});

Deno.test("a second pause goes back to files that have what the user did in the first", () => {
  const w = resume(stopped(), "with the user's notes", 5);
  w.finish("", "aborted");
  w.snapshot("half again");
  w.command("/loop-start");
  assert.deepEqual(w.last("vet_checks").unfinished, { from: "with the user's notes", to: "half again" });
});

Deno.test("a resumed loop is not done on files that are worse than its first, and names the best", () => {
  for (const [value, reason] of [[20, /resumed, 20, does not beat the first, 10$/], [40, /resumed beat 30$/]]) {
    const w = resume(stopped(), "worse", 30);
    trying(w, value, { status: "done" });
    w.report();
    assert.equal(w.outcome, "unverified");
    assert.match(w.loop.outcome.reason, reason);
    assert.match(w.last("print").text, /\/loop-rewind 1 goes back to the best files, whose number was 5/);
  }
});

Deno.test("a loop that is resumed with another aim starts its numbers afresh", () => {
  const w = resume(stopped(), "t1", 30, "--maximize speed");
  assert.equal(w.last("vet_checks").unfinished, undefined);
  trying(w, 31, { status: "done" });
  assert.deepEqual([w.outcome, control(w)], ["done", "the number went from 30 to 31"]);
});

Deno.test("the files of an iteration that is not kept are named, and in a snapshot", () => {
  const w = aiming("--max 2");
  for (const [value, changed] of [[11, ["a.js"]], [1, ["a.js", "NOTES.md"]]]) {
    w.tool("loop_designer", { action: "checkpoint", status: "continue", progress: "p", nextPrompt: "n" });
    const [{ run, since }, tree] = [w.last("run_checks"), { snapshot: `t${value}` }];
    w.send({ type: "check_finished", run, result: result("npm test", true) });
    w.send({ type: "checks_finished", run, before: tree, after: tree, value, changed });
    w.prove("fail");
    revert(w);
    assert.equal(since, "t0");
    w.finish("");
    if (w.phase) w.request();
  }
  assert.equal(w.last("take_snapshot").point.moment, "before iteration 2 of loop 1 was taken back");
  w.report([]);
  assert.match(
    w.last("print").text,
    /Taken back.*\n {2}NOTES\.md {2}\(iteration 2\)\n {2}a\.js {2}\(iterations 1, 2\)\n/,
  );
});

Deno.test("an aim needs snapshots", () => {
  const w = new World();
  w.command("/loop-run --maximize speed x");
  w.snapshot(null);
  w.vet([], 10);
  assert.match(w.shown, /No loop started: without snapshots, a worse result could not be taken back/);
});

Deno.test("the reviewer reads the best files, and a limit meanwhile pauses the loop", () => {
  const w = aiming("--review --for 1m");
  trying(w, 7);
  trying(w, 8, { status: "done" });
  assert.equal(w.last("review").to, "t1");
  w.wait(60);
  assert.equal(w.outcome, "paused");
});

Deno.test("a design alone measures nothing", () => {
  const w = new World();
  w.command("/loop --minimize size x");
  assert.equal(w.last("vet_checks").aim, undefined);
  w.vet(["No."]);
  assert.match(w.shown, /No loop was designed: No\./);
});
