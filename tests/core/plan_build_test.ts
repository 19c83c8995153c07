/** From approval to the build's report. */
import assert from "node:assert/strict";
import { planWidget } from "../../core/approval/wording.ts";
import { planOf, saidBy, toldNext, typesOf } from "../support/plans.ts";
import { looping, PLAN, planned, result, shell, World, writing } from "../support/world.ts";

const PROVED = [{ name: "ledger", verdict: "pass", summary: "none was lost", findings: [] }];
const UNPROVED = [{ name: "control", verdict: "unknown", summary: "it could not run", findings: [] }];
const FOUND = [...PROVED, {
  name: "replay",
  verdict: "fail",
  summary: "a test was weakened",
  findings: [{ file: "a.test.js", text: "is now skipped" }],
}];
const changed = (...paths) => paths.map((path) => ({ path, status: "changed" }));
const AS_PLANNED = changed("src/login.ts", "docs/login.md");

/** A session whose agent was told to build, ticked these steps, and stopped. */
function built(ticks = [1, 2], plan = {}, setup = {}) {
  const world = planned(setup);
  world.tool("plan", { ...PLAN, ...plan });
  world.type("go");
  world.snapshot("t0");
  work(world, ...ticks);
  return world;
}

function work(world, ...ticks) {
  world.request();
  for (const step of ticks) world.tool("plan", { action: "step", step });
  return world.finish().find(({ type }) => type === "check_build");
}

function check(world, passed, proofs = [], more = {}) {
  const { plan, checks } = world.last("check_build");
  const results = checks.map(({ command }) => result(command, passed));
  const build = { changes: AS_PLANNED, snapshot: "t1", results, proofs, ...more };
  return saidBy(world.send({ type: "build_checked", plan, build }));
}

function prose(...replies) {
  const world = new World();
  world.command("/plan");
  for (const reply of replies) world.request(), world.finish(reply);
  return world;
}

const widget = (world) => planWidget(world.state.approval).join("\n");
const codeOf = (world) => world.last("exit_code")?.code;

Deno.test("a build's tests and proofs decide its report, its exit code and whether the plan closes", () => {
  const cases = [
    [true, PROVED, 0, "closed", /matches the plan\.\nThe plan's tests pass, and that is proved\.$/],
    [true, UNPROVED, 0, "closed", /The build is unverified: it could not run\.$/],
    [true, FOUND, 3, "approved", /skipped\nThe build needs review: a test was weakened\.\nThe plan stays open/],
    [false, [], 2, "approved", /✗ npm test.*\n.*1 failing\nA test of the plan fails\.\nThe plan stays open/],
  ];
  for (const [passed, proofs, code, status, report] of cases) {
    const world = built();
    assert.deepEqual(world.last("check_build").checks, [{ command: "npm test", guarded: true }]);
    assert.match(widget(world), /running its tests/);
    assert.match(check(world, passed, proofs), report);
    assert.deepEqual([codeOf(world), planOf(world).status], [code, status]);
  }
});

Deno.test("a plan with no tests closes unverified, once its steps are done", () => {
  const world = built([1], { tests: [] });
  assert.doesNotMatch(check(world, true), /unverified/);
  assert.equal(codeOf(world), undefined);
  work(world, 2);
  assert.doesNotMatch(widget(world), /running/);
  assert.match(check(world, true), /names no tests/);
  assert.deepEqual([codeOf(world), planOf(world).status], [0, "closed"]);
});

Deno.test("open steps are reported once and run no tests, unless there is no UI", () => {
  const world = built([2]);
  assert.deepEqual(world.last("check_build").checks, []);
  assert.match(
    check(world, true),
    /1 of 2 steps done, 2 files changed\nSteps left open:\n {2}1\. Add the form\nThe plan stays/,
  );
  assert.equal(work(world), undefined);

  const bare = built([], {}, { hasUI: false });
  check(bare, false);
  assert.equal(codeOf(bare), 2);
  work(bare);
  check(bare, true, PROVED);
  assert.deepEqual([codeOf(bare), planOf(bare).status], [0, "approved"]);
});

Deno.test("a report without the tests does not close a plan that has some", () => {
  const world = built([1]);
  world.tool("plan", { action: "step", step: 2 });
  check(world, true);
  assert.equal(planOf(world).status, "approved");
});

Deno.test("the report holds the changes against the plan's files", () => {
  const report = (changes, plan) => check(built([1, 2], plan), true, PROVED, { changes });
  const drift = report(changed("src/login.ts", "a.ts"), { risks: ["a.ts may break"] });
  assert.match(drift, /not named in the plan: a\.ts\nNamed in the plan, but untouched: docs\/ \(new\)\nThe plan's/);
  assert.match(report(changed("src/a/b.ts"), { files: ["src/**/*.ts"] }), /matches the plan/);
  assert.match(report(undefined), /^Build report: 2 of 2 steps done\n.*\n.*\nFiles were not compared.*\nThe plan's/);
  const below = built([1, 2], { files: ["a.ts", "lib/b.ts"] }, { cwd: "/project/app" });
  assert.match(check(below, true, PROVED, { changes: changed("app/a.ts", "lib/b.ts") }), /matches the plan/);
});

Deno.test("the plan's own file is no drift, and no work", () => {
  for (const files of [PLAN.files, [...PLAN.files, "PLAN.md"]]) {
    const world = built([], { files });
    const [{ plan }] = world.command("/plan-save");
    world.send({ type: "plan_saved", path: "/project/PLAN.md", plan, seen: plan });
    work(world, 1, 2);
    world.send({ type: "plan_file_read", path: "/project/PLAN.md", reading: "It is gone.", by: "agent" });
    assert.deepEqual(world.last("check_build").say.noWork, ["PLAN.md"]);
    assert.match(check(world, true, PROVED, { changes: [...AS_PLANNED, ...changed("PLAN.md")] }), /2 files[^]*matches/);
  }
});

Deno.test("the agent hears what failed, and the same files are tested again only after /build", () => {
  const world = built();
  check(world, true, FOUND);
  const told = toldNext(world);
  assert.match(told, /a\.test\.js: is now skipped/);
  assert.doesNotMatch(told, /ledger|✓/);
  const { plan, unless } = work(world);
  assert.equal(unless, "t1");
  assert.equal(saidBy(world.send({ type: "build_checked", plan })), "");
  assert.equal(codeOf(world), 3);
  const again = world.command("/build").find(({ type }) => type === "check_build");
  assert.deepEqual([again.unless, again.checks.length], [undefined, 1]);
});

Deno.test("a bare /build tests a finished build at once, also after a restart or from another mode", () => {
  const tests = (world) => typesOf(world.command("/build")).includes("check_build");
  const world = built();
  check(world, false);
  assert.ok(tests(new World({ history: world.history })));
  world.command("/mode ask");
  assert.ok(tests(world));
  const { history } = built([1]);
  assert.deepEqual([tests(new World({ history })), tests(new World({ history, hasUI: false }))], [false, true]);
  const unbegun = prose("1. Fix");
  assert.deepEqual([tests(unbegun), tests(unbegun)], [false, false]);
});

Deno.test("with no UI, open steps leave the exit code to the tests", () => {
  for (const [passed, proofs, code] of [[false, [], 2], [true, UNPROVED, 0], [true, PROVED, 0]]) {
    const world = built([], { tests: ["npm test"] }, { hasUI: false });
    check(world, passed, proofs);
    assert.equal(codeOf(world), code);
  }
});

/** A plan's loop, in its first iteration. */
function planLoop(options = "", value) {
  const world = planned();
  world.command(`/build --loop ${options}`);
  world.send({ type: "plan_vetted", faults: [] });
  for (const effect of world.effects.filter(({ type }) => type === "take_snapshot")) world.snapshot("t0", effect);
  world.vet([], value);
  world.request();
  world.checks(value !== undefined);
  return world;
}

const rewind = (world, snapshot, undo) =>
  saidBy(world.send({ type: "rewind_finished", to: { snapshot, label: "then" }, undo, differing: [], spared: [] }));

Deno.test("a loop that is done closes its plan, and the report says so if steps are open", () => {
  const world = planLoop();
  world.tool("plan", { action: "step", step: 1 });
  world.checkpoint("done", true, "t1");
  world.request();
  world.checkpoint("done", true, "t1");
  world.prove();
  world.finish();
  assert.match(check(world, true), /Steps left open:\n {2}2\. .*\nIts loop is done, so the plan is closed\.$/);
});

Deno.test("ticks go back with a rewind and come back with its undo, also after a restart or a revision", () => {
  const live = planLoop();
  for (const step of [1, 2]) {
    live.tool("plan", { action: "step", step });
    live.checkpoint("continue", false, `t${step}`);
    live.finish();
    live.request();
  }
  live.command("/loop-stop");
  live.finish("", "aborted");
  for (const world of [new World({ history: live.history }), live]) {
    assert.match(rewind(world, "t1", "t3"), /ticks went back with the files\. Steps done: 1\./);
    assert.match(rewind(world, "t0", "t1"), /Steps done: none/);
    assert.match(toldNext(world), /Ticks have been taken back.*: none/);
    assert.match(rewind(world, "t3", "t0"), /Steps done: 1, 2/);
    assert.match(rewind(world, "unknown", "t3"), /its ticks stay/);
    world.tool("plan", { ...PLAN, steps: ["New", ...PLAN.steps] });
    rewind(world, "t1", "t4");
    assert.deepEqual(planOf(world).ticked, [2]);
  }
});

Deno.test("an iteration that is not kept loses its ticks", () => {
  const world = planLoop("--minimize size", 10);
  world.tool("plan", { action: "step", step: 1 });
  world.tool("loop_designer", { action: "checkpoint", status: "continue", progress: "Bigger", nextPrompt: "Go on" });
  world.checks(true, "t1", { ...world.last("run_checks"), value: 11 });
  const { run, to } = world.last("revert");
  world.send({ type: "reverted", run, tree: { snapshot: to } });
  assert.deepEqual(planOf(world).ticked, []);
});

Deno.test("tests that could not be run are no success, and another plan's results do not count", () => {
  const world = built();
  const { plan } = world.last("check_build");
  world.send({ type: "build_checked", plan });
  assert.equal(codeOf(world), 2);
  work(world);
  const build = { results: [result("npm test", true)], proofs: PROVED };
  assert.equal(saidBy(world.send({ type: "build_checked", plan: plan - 1, build })), "");
  assert.equal(planOf(world).status, "approved");

  const open = built([1]);
  open.send({ type: "build_checked", plan });
  assert.equal(codeOf(open), undefined);
});

Deno.test("a new turn or Esc stops the tests, and a mode that cannot build runs none", () => {
  for (const type of ["turn_started", "escape_pressed"]) {
    assert.ok(typesOf(built().send({ type })).includes("cancel_checks"));
    assert.ok(!typesOf(built([1]).send({ type })).includes("cancel_checks"));
  }
  const world = built([1]);
  world.command("/mode ask");
  assert.equal(work(world, 2), undefined);
  assert.equal(built().finish().find(({ type }) => type === "check_build"), undefined);
});

Deno.test("a plan in prose need not be ticked, unless the agent begins to", () => {
  for (const [ticks, status] of [[[], "closed"], [[1], "approved"]]) {
    const world = prose("1. Change a.ts\n2. Tell");
    world.command("/build");
    work(world, ...ticks);
    assert.doesNotMatch(check(world, true, [], { changes: changed("a.ts") }), /not named/);
    assert.equal(planOf(world).status, status);
  }
  const stepless = prose("I would change the sign.");
  stepless.command("/build");
  assert.equal(widget(stepless), "");
  assert.doesNotMatch(toldNext(stepless), /each step|by number/);
  stepless.finish();
  assert.match(check(stepless, true, [], { changes: undefined }), /^Build report\n/);
});

Deno.test("answers that are too long, or not read yet, cannot be built or saved", () => {
  const world = prose("1. a".padEnd(50_001, "a"));
  for (const line of ["/build", "/plan-save", "/plan-review"]) assert.match(saidBy(world.command(line)), /over 50000/);
  assert.equal(world.mode, "plan");
  assert.match(saidBy(prose("1. a".padEnd(50_000, "a")).command("/build")), /^Plan approved, with 1 step and no test/);

  const unread = prose();
  unread.request();
  unread.send({ type: "reply_received", text: "1. Fix", tokens: 1, cost: 0 });
  unread.step({ type: "turn_ended", how: "finished" });
  assert.match(saidBy(unread.command("/build")), /not been read yet/);
});

Deno.test("/build --loop approves only once its checks are vetted under the mode that builds", () => {
  const world = planned();
  world.command("/build --loop");
  assert.deepEqual(world.last("vet_plan").checks, [{ command: "npm test", guarded: true, mode: "yolo" }]);
  assert.match(saidBy(world.send({ type: "plan_vetted", faults: ["It is denied."] })), /nothing was approved\. It is/);
  assert.deepEqual(world.send({ type: "plan_vetted", faults: [] }), []);
  assert.deepEqual([world.mode, planOf(world).status], ["plan", "pending"]);
  world.command("/build --loop");
  assert.match(saidBy(world.send({ type: "plan_vetted", faults: [] })), /^Plan approved\. Building in yolo mode\.\n/);
  world.prepare();
  world.request();
  world.checks(false);
  world.tool("plan", PLAN);
  assert.match(world.last("tool_answer").text, /cannot be replaced while a loop runs/);
});

Deno.test("a plan's loop stands in for its tests, and only a loop that is done closes it", () => {
  for (const [isDone, status] of [[true, "closed"], [false, "approved"]]) {
    const world = built([]);
    const { id } = planOf(world);
    world.command("/build --loop");
    world.prepare();
    world.request();
    world.checks(false);
    for (const step of [1, 2]) world.tool("plan", { action: "step", step });
    if (isDone) world.checkpoint("done", true, "t1"), world.prove();
    else world.command("/loop-stop");
    world.finish();
    assert.deepEqual([world.last("check_build").plan, world.last("check_build").checks], [id, []]);
    assert.doesNotMatch(check(world, true), /names no tests/);
    assert.equal(planOf(world).status, status);
  }
});

Deno.test("/build says what it did, and starts the agent only when asked to", () => {
  const says = (world, line) => saidBy(world.command(line));
  assert.equal(says(planned(), "/build"), "Plan approved. Building in yolo mode. Send any message to begin.");
  assert.equal(says(planned(), "/build now"), "Plan approved. Building in yolo mode.");
  assert.equal(says(prose(), "/build"), "Building in yolo mode.");
  assert.match(says(built([]), "/build"), /^The plan is approved already\. Send any message/);
  const busy = planned();
  busy.request();
  assert.match(says(busy, "/build --fresh"), /still running/);
  assert.equal(says(busy, "/build"), "Plan approved. Building in yolo mode.");
  assert.equal(busy.last("prompt"), undefined);
  const held = planned({ hasUI: false, flag: "plan" });
  held.command("/build");
  held.type("go");
  assert.deepEqual([held.mode, planOf(held).status], ["plan", "pending"]);
});

Deno.test('a revision in mid-build keeps ticks and baseline, and "go" approves it', () => {
  const world = built([2]);
  for (const goal of ["Another", "A third"]) {
    world.tool("plan", { ...PLAN, goal, steps: ["Check the password", goal] });
    assert.match(world.last("tool_answer").shown, /say "go"/);
  }
  world.type("go");
  world.snapshot("t5");
  const { status, ticked, baseline } = planOf(world);
  assert.deepEqual([status, ticked, baseline], ["approved", [1], "t0"]);
  world.tool("plan", { ...PLAN, goal: "A third", steps: ["All new"] });
  assert.equal(planOf(world).baseline, "t0");
  world.tool("plan", { ...PLAN, goal: "Unrelated", steps: ["Other"] });
  assert.equal(planOf(world).baseline, undefined);
  assert.match(world.last("tool_answer").shown, /say "build"/);
});

Deno.test("the plan tool refuses what it cannot do", () => {
  const refusal = (world, input) => world.tool("plan", input).find(({ failed }) => failed)?.text ?? "";
  const step = (step) => ({ action: "step", step });
  assert.match(refusal(new World(), step(1)), /no plan under way/);
  assert.match(refusal(planned(), step(1)), /has not approved/);
  for (const n of [0, 3]) assert.match(refusal(built([]), step(n)), /There is no step/);
  assert.match(refusal(planned(), { action: "other" }), /mend the call/);
  assert.match(refusal(planned(), { ...PLAN, steps: [" "] }), /at least one step/);
  assert.match(refusal(planned(), { ...PLAN, steps: ["a".repeat(50_000)] }), /over 50000/);
  assert.equal(refusal(looping(), PLAN), "");
  assert.match(refusal(planned(), null), /mend the call/);
});

Deno.test("leaving a pending plan is said to the user and to the agent", () => {
  const world = planned();
  assert.equal(saidBy(world.command("/mode ask")), "");
  assert.match(saidBy(world.command("/mode yolo")), /The plan is not approved/);
  assert.match(toldNext(world), /awaits the user's approval/);
  assert.match(saidBy(prose("1. Fix").command("/mode yolo")), /set aside/);
  assert.equal(saidBy(prose("Only an answer.").command("/mode yolo")), "");
});

Deno.test("a rider, or a yes after a question, asks once", () => {
  const world = planned();
  world.type("looks good. commit after each step");
  assert.match(world.dialogs[0].title, /in yolo mode, with your note/);
  world.pick(false);
  assert.equal(world.mode, "plan");
  world.type("looks good. commit after each step");
  world.pick(true);
  assert.equal(planOf(world).status, "approved");
  const bare = planned({ hasUI: false });
  assert.match(saidBy(bare.type("looks good. commit after each step")), /no plain approval/);

  const asks = (reply, words) => typesOf(prose(reply).type(words)).includes("open_dialog");
  const replies = ["Done.", "Shall I proceed?", "Which database?"];
  assert.deepEqual(["yes", "go ahead", "implement it"].map((words) => replies.map((reply) => asks(reply, words))), [
    [false, true, true],
    [false, false, true],
    [false, false, false],
  ]);
});

Deno.test("the widget shows five steps around the first open one, without emphasis marks", () => {
  const steps = ["a", "b", "c", "**Mend** src/**/x/**", "e", "f", "g", "h"];
  assert.equal(
    widget(built([1, 2, 3, 5], { steps })),
    "Plan 4/8: Login works\n  ✓ 3. c\n  ▸ 4. Mend src/**/x/**\n  ✓ 5. e\n  · 6. f\n  · 7. g",
  );
});

Deno.test("documents that a designing mode writes are remembered, and the planner is told of the records", () => {
  const world = new World();
  const finish = (call, failed = false) => {
    const id = world.call(call).find(({ id }) => id)?.id;
    return world.send({ type: "tool_finished", id, call, failed }).find(({ type }) => type === "remember_documents")
      ?.paths;
  };
  assert.equal(finish(writing("a.md")), undefined);
  world.command("/arch");
  assert.equal(finish(writing("a.md"), true), undefined);
  assert.deepEqual(finish(writing("a.md")), ["/project/a.md"]);
  assert.equal(finish(writing("a.md")), undefined);
  assert.deepEqual(finish(shell("cat a.md > b.md")), ["/project/b.md"]);
  world.send({ type: "records_found", records: "- a.md: Use sums" });
  assert.doesNotMatch(toldNext(world), /Use sums/);
  world.command("/plan");
  assert.match(toldNext(world), /Use sums/);
});

Deno.test("what each kind of message does while planning", () => {
  const hint = (world, words) => [saidBy(world.type(words)), world.mode];
  assert.deepEqual(hint(planned(), "what about edge cases?"), ["", "plan"]);
  assert.deepEqual(hint(new World(), "plan: add login"), ["", "plan"]);
  assert.deepEqual(hint(new World({ isChild: true }), "plan: add login"), ["", "yolo"]);
  assert.match(hint(planned(), "ok, but drop the cache").join(), /send just "go".*,plan$/);
  assert.deepEqual([hint(prose(), "ok, but drop the cache"), hint(prose(), "ok")], [["", "plan"], ["", "plan"]]);
  const [busy, back] = [planned(), planned()];
  busy.request();
  assert.match(hint(busy, "go").join(), /has not finished.*,plan$/);
  for (const line of ["/mode ask", "/plan"]) back.command(line);
  assert.match(hint(back, "go").join(), /the earlier plan.*,plan$/);
});

Deno.test("an approval is stored after the message that gave it, and a fresh build cuts the conversation", () => {
  const defers = (effects) => typesOf(effects).includes("defer_storing");
  assert.deepEqual([defers(planned().type("go")), defers(planned().command("/build"))], [true, false]);
  const world = planned();
  world.command("/build --fresh");
  world.request();
  assert.ok(world.last("use_context").drop > 0);
  assert.match(saidBy(new World().command("/build --fresh")), /no plan to build/);
});

Deno.test("a plan is not approved as a loop where no loop can run", () => {
  const world = planned({ noLoops: "This host has no loops." });
  assert.match(saidBy(world.command("/build --loop")), /has no loops/);
  assert.equal(planOf(world).status, "pending");
});

Deno.test("a plan that was never approved has no report, and is not revised in mid-build", () => {
  const world = planned();
  world.command("/mode yolo");
  world.tool("plan", PLAN);
  world.type("go");
  assert.deepEqual([planOf(world).status, world.state.approval.wasApproved], ["pending", false]);
  assert.equal(built().state.approval.wasApproved, true);
  const bare = planned({ hasUI: false });
  bare.tool("plan", { ...PLAN, steps: ["One"] });
  bare.command("/mode yolo");
  bare.send({ type: "plan_looped", plan: 2, isDone: true });
  assert.equal(work(bare), undefined);
});

Deno.test("a closed plan takes no ticks, and the agent is told that it is over", () => {
  const world = built();
  check(world, true, PROVED);
  assert.match(toldNext(world), /earlier plan is finished/);
  world.tool("plan", { action: "step", step: 1 });
  assert.match(world.last("tool_answer").text, /no plan under way/);
});

Deno.test("the config's checks run in a build whose plan has no tests, and it does not close without them", () => {
  const world = built([1], { tests: [] });
  const { modes } = world.state;
  world.state = { ...world.state, modes: { ...modes, config: { ...modes.config, checks: ["make lint"] } } };
  world.tool("plan", { action: "step", step: 2 });
  check(world, true);
  assert.equal(planOf(world).status, "approved");
  assert.deepEqual(work(world).checks, [{ command: "make lint", guarded: false }]);
});
