/** The seam between a host and the core: a host's mistakes, late answers, and what was stored in earlier formats. */
import assert from "node:assert/strict";
import stored from "../fixtures/session_format_1.jsonl" with { type: "text" };
import { looping, PLAN, planned, World } from "../support/world.ts";

const types = (effects) => effects.map(({ type }) => type);

Deno.test("a signal, an unknown input or one that lacks a field is a mistake, and changes nothing", () => {
  const world = new World({ flag: "plan" });
  const { state } = world;
  assert.deepEqual(world.send({ type: "mode_named", name: "yolo" }), [
    { type: "mistake", text: '"mode_named" is not an input that a host may send.', input: undefined },
  ]);
  assert.deepEqual(types(world.send({ type: "constructor" })), ["mistake"]);
  assert.deepEqual(world.send({ type: "tool_called", id: "7" }), [
    { type: "mistake", text: "The input tool_called lacks its field call.", input: "7" },
  ]);
  assert.equal(world.state, state);
});

Deno.test("an answer to what was never asked is a mistake, and a late one is not", () => {
  const world = looping();
  const tree = { snapshot: "t" };
  for (
    const input of [
      { type: "dialog_answered", dialog: 1, answer: true },
      { type: "checks_finished", run: 2, before: tree, after: tree },
      { type: "checks_vetted", vetting: 3, faults: [] },
      { type: "command_given", name: "toString", args: "" },
    ]
  ) assert.deepEqual(types(world.send(input)), ["mistake"], input.type);
  assert.deepEqual(world.send({ type: "checks_finished", run: 1, before: tree, after: tree }), []);
  assert.deepEqual(world.send({ type: "checks_vetted", vetting: 2, faults: [] }), []);
});

Deno.test("an answer of the wrong kind dismisses its dialog", () => {
  for (const answer of [99, "yolo", true]) {
    const world = new World({ flag: "plan" });
    world.command("/mode");
    assert.deepEqual([types(world.pick(answer)), world.mode], [["mistake"], "plan"]);
    assert.deepEqual(world.pick(/yolo/), []);
  }
  const world = new World({ flag: "plan" });
  world.tool("request_mode_switch", { mode: "yolo" });
  assert.deepEqual([types(world.pick("yes")), world.mode], [["mistake", "tool_answer"], "plan"]);
});

Deno.test("dialogs take turns, and those of an aborted turn are withdrawn", () => {
  const world = new World();
  world.command("/mode");
  world.request();
  world.tool("request_mode_switch", { mode: "ask" });
  assert.equal(world.dialogs.length, 1);
  assert.deepEqual(types(world.send({ type: "escape_pressed" })), ["tool_answer", "cancel_snapshots"]);
  world.pick(undefined);
  world.tool("request_mode_switch", { mode: "ask" });
  assert.deepEqual(types(world.send({ type: "escape_pressed" })), ["close_dialog", "tool_answer", "cancel_snapshots"]);
  assert.deepEqual([world.pick(true), world.mode], [[], "yolo"]);
});

Deno.test("two results for three checks are not done", () => {
  const world = looping("--check a --check b");
  world.tool("loop_designer", { action: "checkpoint", status: "done", progress: "x" });
  const { run, checks } = world.last("run_checks");
  world.checks(true, "t1", { run, checks: checks.slice(1) });
  assert.deepEqual([world.outcome, world.last("prove")], ["paused", undefined]);
  assert.match(world.last("mistake").text, /2 results that do not match the 3 checks/);
});

Deno.test("checks that could not be run pause the loop", () => {
  const world = looping();
  world.tool("loop_designer", { action: "checkpoint", status: "done", progress: "x" });
  world.send({ type: "checks_failed", run: 1, error: "no bash" });
  assert.equal(world.state.loops.loops[0].outcome.reason, "its checks could not be run: no bash");
});

Deno.test("a malformed call, and a call of an unknown tool, get an error as their reply", () => {
  const world = new World();
  const [malformed] = world.tool("request_mode_switch", { mode: { toString: 1 } });
  assert.deepEqual([malformed.failed, malformed.text.split(".")[0]], [
    true,
    "mode: expected text, found keys and values",
  ]);
  const [unknown, told] = world.tool("deploy", {});
  assert.deepEqual([unknown.failed, unknown.text, told.type], [true, 'There is no tool "deploy".', "mistake"]);
});

Deno.test("a loop closes only the plan that it was made from, even if a later one has the same goal", () => {
  const world = planned();
  world.command("/build --loop");
  world.prepare();
  world.command("/loop-stop");
  world.finish("", "aborted");
  world.command("/plan");
  world.request();
  world.tool("plan", { ...PLAN, steps: ["Something else"] });
  world.finish();
  world.command("/build");
  world.command("/loop-start");
  world.prepare();
  world.request();
  world.checks(false);
  world.checkpoint("done", true, "t1");
  world.prove();
  world.finish("");
  world.send({ type: "build_checked", plan: 2, build: { changes: [], results: [], proofs: [] } });
  assert.deepEqual([world.outcome, world.state.approval.plan.status], ["done", "approved"]);
});

Deno.test("go ahead approves in a custom mode: a submitted plan in any that limits writes, and prose in one that plans", () => {
  const after = (keys, submits) => {
    const world = new World({ config: `mine: {${keys}}` });
    world.command("/mode mine");
    world.request();
    if (submits) world.tool("plan", PLAN);
    world.finish("1. Add the form");
    world.type("go ahead");
    return [world.mode, world.state.approval.plan?.status];
  };
  assert.deepEqual(after("writable_paths: []", true), ["yolo", "approved"]);
  assert.deepEqual(after("writable_paths: [], role: planning", false), ["yolo", "approved"]);
  assert.deepEqual(after("writable_paths: []", false), ["mine", undefined]);
  assert.deepEqual(after("", true), ["mine", "pending"]);
});

Deno.test("entries of format 1 get their plan's id, and a loop that was made from the plan is linked to it", () => {
  const old = stored.trim().split("\n").map((line) => JSON.parse(line)).filter(({ type }) => type === "custom").map((
    { data },
  ) => data);
  const open = (entries) => new World({ history: entries.map((data) => ({ type: "stored", data })) });
  const { state: { approval, loops }, shown } = open(old);
  assert.deepEqual([shown, approval.plan.id, approval.plan.status, approval.plan.ticked], ["", 1, "approved", [1]]);
  assert.deepEqual([approval.plan.baseline, loops.loops[0].plan, loops.loops[0].outcome.proofs], [
    loops.loops[0].snapshot,
    1,
    [],
  ]);
  assert.equal(open([...old, ...old]).state.approval.plan.id, 2);
  assert.equal(open(old.filter(({ type }) => type !== "plan_status")).state.loops.loops[0].plan, undefined);
  const renamed = old.map((data) =>
    data.type === "loop" ? { ...data, blueprint: { ...data.blueprint, objective: "x" } } : data
  );
  assert.equal(open(renamed).state.loops.loops[0].plan, undefined);
});
