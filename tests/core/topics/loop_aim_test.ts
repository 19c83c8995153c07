/** A loop that aims at a number keeps only what is best, and ends on it. */
import assert from "node:assert/strict";
import { World } from "../../support/world.ts";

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

Deno.test("a resumed loop keeps its first number if the files are those that it kept", () => {
  for (const [tree, best] of [["t1", "7, from 10"], ["other", "8, from 8"], ["t2", "8, from 8"]]) {
    const w = aiming();
    trying(w, 7);
    trying(w, 9);
    w.finish("", "aborted");
    w.command("/loop-start");
    w.snapshot(tree);
    w.vet([], 8);
    assert.match(w.last("show").view.loop.join(), new RegExp(`best so far: ${best}`));
    assert.doesNotMatch(w.last("prompt").text, /The last change/);
  }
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
