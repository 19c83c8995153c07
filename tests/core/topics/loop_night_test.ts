/** A loop goes on with nobody there: through prose, errors of the provider and dialogs, within its budgets. */
import assert from "node:assert/strict";
import { BLUEPRINT, looping, shell, World } from "../../support/world.ts";

const count = (w, type) => w.effects.filter((effect) => effect.type === type).length;
const widget = (w) => w.last("show").view.loop.join("\n");
const news = (w) => w.last("use_context").notices.at(-1).text;
const next = (w) => (w.finish(""), w.request());

function designing(options, setup) {
  const w = new World(setup);
  w.command(`/loop-run ${options} x`);
  w.prepare();
  w.request();
  return w;
}

Deno.test("a turn in prose is a claim if the checks have come to pass, and otherwise gets a reminder", () => {
  const w = looping();
  w.finish("Hm.");
  w.checks(false, "t1");
  assert.equal(
    w.last("prompt").text,
    "Loop 1, iteration 2 of 5: You made no checkpoint. Carry on, and end with a loop_designer checkpoint.",
  );
  w.request();
  assert.equal(news(w), "[Checks] They fail just as before.");
  w.send({ type: "reply_received", text: "Fixed.", tokens: 0, cost: 0 });
  w.finish(" ");
  w.checks(true, "t2");
  w.prove();
  assert.deepEqual([w.outcome, w.loop.iterations[1].progress], ["done", "Fixed."]);
});

Deno.test("prose on checks that always passed is judged only once it stalls, and never with no checks", () => {
  for (const [verification, outcome] of [[["npm test"], "done"], [[], "paused"]]) {
    const w = new World();
    w.command("/loop-run x");
    w.design({ verification });
    w.checks(true);
    assert.equal(/pass already, so add a test/.test(news(w)), verification.length > 0);
    for (let turn = 0; turn < 3; turn++) {
      assert.equal(w.phase, "working");
      w.finish();
      w.checks(true, "t1");
      if (turn < 2) w.request();
    }
    w.prove();
    assert.equal(w.outcome, outcome);
  }
});

Deno.test("with no blueprint, the user's check is one, and work in the design turn counts", () => {
  for (const [tree, passes, phase] of [["t1", true, "proving"], ["t1", [true, false], "due"], ["t0", true, "due"]]) {
    const w = designing("--check make --check lint");
    w.finish("Did it.");
    w.checks(passes, tree);
    assert.deepEqual([w.phase, w.loop.blueprint.objective], [phase, "x"]);
  }
  const w = designing("");
  w.finish("Which file?");
  assert.match(w.shown, /No loop started: the agent saved no blueprint\./);
});

Deno.test("a passing error is waited out in each phase that makes requests", () => {
  const due = designing("");
  due.tool("loop_designer", BLUEPRINT);
  due.vet();
  due.finish("");
  for (
    const [w, phase, prompt] of [[designing(""), "designing", /Carry on/], [due, "due", /iteration 1 of 5/], [
      looping(),
      "working",
      /Carry on/,
    ]]
  ) {
    const prompts = count(w, "prompt");
    w.fail("429 slow down");
    w.wait(3);
    assert.match(widget(w), /waiting for the provider[^]*Trying again in 2s: 429 slow down/);
    assert.equal(count(w, "prompt"), prompts);
    w.wait(2);
    assert.deepEqual([w.phase, count(w, "prompt")], [phase, prompts + 1]);
    assert.match(w.last("prompt").text, prompt);
    assert.doesNotMatch(w.shown, /Trying/);
  }
});

Deno.test("the wait grows until a reply comes, and ends with Esc, a lasting error or the time limit", () => {
  const w = looping("--for 1m", {}, { hasUI: false });
  const failing = (failed) => {
    w.request();
    w.send({ type: "reply_received", text: "", tokens: 0, cost: 0, failed });
    w.fail("503");
    return /Trying again in (\w+): 503$/.exec(w.shown)[1];
  };
  assert.deepEqual([true, true, false].map(failing), ["5s", "10s", "5s"]);
  w.send({ type: "turn_started" });
  w.wait(6);
  assert.equal(w.phase, "retrying", "a turn of the user's is under way");
  w.wait(60);
  assert.equal(w.loop.outcome.reason, "the time limit of 1m was reached");
  assert.equal(w.loop.iterations.length, 1);

  const [stopped, refused] = [looping(), looping()];
  stopped.fail("503");
  stopped.send({ type: "escape_pressed" });
  refused.fail("401 bad key");
  assert.deepEqual([stopped, refused].map(({ loop }) => loop.outcome.reason), [
    "stopped by the user",
    "the model's provider failed: 401 bad key",
  ]);
});

Deno.test("a failed turn that was none of the loop's only lets it begin, and outside a loop it is an error", () => {
  const w = new World({ hasUI: false });
  w.request();
  w.command("/loop-run x");
  w.send({ type: "usage_reported", tokens: 9, cost: 9 });
  w.fail("401");
  assert.deepEqual([w.phase, w.state.loops.run.tokens], ["preparing", 0]);
  const alone = new World({ hasUI: false });
  alone.request();
  alone.fail("401");
  assert.equal(alone.last("exit_code").code, 1);
});

Deno.test("a snapshot that comes during a wait, or after the design, is still the loop's", () => {
  for (const meanwhile of [(w) => w.fail("429"), (w) => w.finish("")]) {
    const w = new World();
    w.command("/loop-run --check make x");
    w.vet();
    w.request();
    meanwhile(w);
    w.snapshot("t0");
    if (w.phase === "retrying") w.wait(5), w.request(), w.finish("");
    w.checks(true, "t0");
    assert.deepEqual([w.loop.snapshot, w.loop.workedInDesign], ["t0", false]);
  }
});

Deno.test("in a loop, a dialog is refused after a minute, and later ones at once until the user types", () => {
  const w = looping("", {}, { flag: "code" });
  const question = { questions: [{ question: "Which?" }] };
  w.wait(100);
  w.call(shell("git push"));
  w.tool("questionnaire", question);
  assert.equal(w.last("alert").text, w.dialogs[0].title.replace(/\s+/g, " "));
  w.wait(59);
  assert.equal(count(w, "close_dialog"), 0);
  w.wait(1);
  assert.equal(count(w, "close_dialog"), 1);
  assert.match(w.last("tool_answer").text, /There is no user here to ask/);
  w.tool("questionnaire", { questions: [{ question: "And?" }] });
  assert.equal(w.dialogs.length, 1);
  w.request();
  assert.match(news(w), /^\[Loop\] The user did not answer a dialog/);
  w.type("I am back");
  w.wait(100);
  w.tool("questionnaire", question);
  w.pick("This one");
  assert.equal(w.last("tool_answer").text, "Q: Which?\nA: This one");
  w.checkpoint("blocked", false, "t1");
  w.finish("");
  w.report();
  assert.match(w.shown, /Refused, as nobody answered:\n[^]*git push.*\n {2}Which\?\n {2}And\?\n\n/);
});

Deno.test("outside a loop a dialog waits, and rings no bell", () => {
  const w = looping();
  w.tool("questionnaire", { questions: [{ question: "Which?" }] });
  w.wait(60);
  w.checkpoint("blocked", false, "t1");
  w.tool("questionnaire", { questions: [{ question: "And now?" }] });
  w.wait(600);
  assert.deepEqual([w.dialogs.length, count(w, "close_dialog"), count(w, "alert")], [2, 1, 1]);
});

Deno.test("what others use counts, and cuts short only an iteration that is at work", () => {
  const spend = (w, tokens) => (w.send({ type: "usage_reported", tokens, cost: 0 }), w.outcome);
  const [working, checking] = [looping("--tokens 9k"), looping("--tokens 9k")];
  assert.deepEqual([spend(working, 7000), spend(working, 1000)], ["running", "paused"]);
  checking.tool("loop_designer", { action: "checkpoint", status: "done", progress: "p" });
  assert.equal(spend(checking, 9000), "running");
});

Deno.test("each reason to pause is named", () => {
  const reason = (options, play) => {
    const w = looping(options);
    play(w);
    return w.loop.outcome.reason;
  };
  assert.equal(reason("", (w) => w.checkpoint("blocked", false, "t1")), "the agent is blocked: Said blocked");
  assert.equal(reason("", (w) => w.checkpoint("continue", false, "t1", "")), "the agent gave no next prompt");
  assert.equal(
    reason("--cost 0.02", (w) => (w.finish(), w.checks(false, "t1"))),
    "the cost limit of $0.02 was reached",
  );
  assert.match(
    reason("", (w) => Array.from({ length: 100 }, () => w.request())),
    /100 model requests without a checkpoint/,
  );
  assert.equal(reason("", (w) => w.tool("loop_designer", { action: "pause" })), "the agent paused it");
  assert.equal(
    reason("", (w) => w.send({ type: "checks_failed", run: 1, error: "no bash" })),
    "its checks could not be run: no bash",
  );
});

Deno.test("the user's words hold for the whole loop, from the design on", () => {
  const w = new World();
  w.request();
  w.command("/loop-run --fresh first words");
  w.type("For the turn before");
  w.finish();
  w.prepare();
  w.request();
  w.type("In the design");
  w.tool("loop_designer", BLUEPRINT);
  w.vet();
  next(w);
  w.checks(false);
  w.type("Use tabs");
  w.checkpoint("continue", false, "t1");
  next(w);
  assert.match(news(w), /hold throughout:\n- first words\n- In the design\n- Use tabs\n/);
});

Deno.test("the agent is told why a call of loop_designer is refused", () => {
  const said = (w, input) => (w.tool("loop_designer", input), w.last("tool_answer").text);
  const done = { action: "checkpoint", status: "done", progress: "p" };
  const w = looping();
  assert.match(said(w, { action: "x" }), /^action: expected one of.*Nothing was recorded/);
  assert.match(said(w, { ...done, status: "x" }), /^status: expected/);
  assert.match(said(w, { ...done, id: 2 }), /the running loop is 1/);
  assert.match(said(w, { action: "save" }), /^objective: is missing/);
  assert.match(said(w, BLUEPRINT), /cannot change/);
  assert.match(said(w, { action: "list" }), /^Loop 1: running\n/);
  assert.match(said(new World(), done), /No iteration is under way/);
  assert.match(said(new World(), { action: "list" }), /There is no loop yet/);
  assert.match(said(new World(), { ...BLUEPRINT, objective: "x".repeat(50_000) }), /over 50000 characters/);
  assert.match(said(new World({ isChild: true }), BLUEPRINT), /A subagent cannot/);
});

Deno.test("of two saves in one reply, the second cannot replace the loop that the first began", () => {
  const w = designing("");
  for (const objective of ["One", "Two"]) w.tool("loop_designer", { ...BLUEPRINT, objective });
  for (const vetting of [2, 3]) w.send({ type: "checks_vetted", vetting, faults: [] });
  assert.deepEqual([w.loop.blueprint.objective, w.last("tool_answer").text], ["One", "Not saved: a loop is running."]);
});

Deno.test("a question that nobody answered in the design is in the loop's report too", () => {
  const w = designing("--check make");
  w.tool("questionnaire", { questions: [{ question: "Which?" }] });
  w.wait(60);
  w.finish("");
  assert.deepEqual(w.loop.refusals, ["Which?"]);
});

Deno.test("a budget that the design has spent lets no check and no iteration begin", () => {
  const w = new World();
  w.command("/loop-run --tokens 1k x");
  w.design();
  assert.deepEqual([w.outcome, w.last("run_checks")], ["paused", undefined]);
  assert.equal(w.last("pass_request").id, "4");
});

Deno.test("what an earlier run asked for is not taken for the present one's", () => {
  const w = new World();
  w.command("/loop-run x");
  const [snapshot, { vetting }] = [w.last("take_snapshot"), w.last("vet_checks")];
  w.command("/loop-stop");
  w.command("/loop-run y");
  w.send({ type: "checks_vetted", vetting, faults: ["Old."] });
  w.vet();
  w.snapshot("old", snapshot);
  assert.deepEqual([w.phase, w.state.loops.run.tree, w.state.loops.unsaved.snapshot], [
    "designing",
    undefined,
    undefined,
  ]);
});

Deno.test("a request or a call that waits for the checks is always answered", () => {
  const w = looping();
  w.finish();
  const passed = count(w, "pass_request");
  w.request();
  assert.equal(count(w, "pass_request"), passed);
  w.request();
  assert.equal(count(w, "pass_request"), passed + 1);
  w.command("/loop-stop");
  assert.equal(count(w, "pass_request"), passed + 2);
  const pausing = looping();
  pausing.tool("loop_designer", { action: "pause" });
  assert.equal(pausing.last("tool_answer").text, "The loop has ended (paused): the agent paused it.");
});

Deno.test("a done is turned back if any check fails, and a fresh iteration is told what came before", () => {
  const w = new World();
  w.command("/loop-run --fresh x");
  w.prepare();
  w.request();
  assert.match(news(w), /and nothing of this conversation/);
  w.tool("loop_designer", { ...BLUEPRINT, verification: ["lint", "test"] });
  w.vet();
  next(w);
  w.checks([true, false]);
  assert.doesNotMatch(news(w), /pass already/);
  for (const tree of ["t1", "t2"]) {
    w.tool("loop_designer", { action: "checkpoint", status: "done", progress: `Two\nlines of ${tree}` });
    w.checks([true, false], tree);
    next(w);
  }
  assert.match(w.last("prompt").text, /You reported done, but a check fails/);
  assert.match(news(w), /- 1 \(done\): Two lines of t1\n- 2 \(done\): Two\nlines of t2\n[^]*fail just as before/);
  w.finish();
  w.checks(true, "t3");
  assert.equal(w.phase, "proving");
});
