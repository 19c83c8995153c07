/** Decisions that the promises rest on, each with the wrong one that it rules out. */
import assert from "node:assert/strict";
import { parseBlueprintFile } from "../../core/loop/blueprint_file.ts";
import { checksOf } from "../../core/loop/loop.ts";
import { BLUEPRINT, JAIL, looping, PLAN, planned, readConfig, shell, SITE, World, writing } from "../support/world.ts";

const modeNamed = (name) => readConfig().config.modes.find(({ mode }) => mode === name);

Deno.test("done needs every check to pass, not just one", () => {
  for (const [passed, outcome] of [[[true, false], "running"], [[false, true], "running"], [[true, true], "done"]]) {
    const world = looping("--check make");
    world.checkpoint("done", passed, "t1");
    world.prove();
    assert.equal(world.outcome, outcome, String(passed));
  }
});

Deno.test("each outcome has its exit code, and only done has 0", () => {
  const ending = (blueprint, status, verdict) => {
    const world = looping("", blueprint);
    world.checkpoint(status, true, "t1");
    world.prove(verdict);
    return [world.outcome, world.last("exit_code").code];
  };
  assert.deepEqual(ending({}, "done", "pass"), ["done", 0]);
  assert.deepEqual(ending({}, "blocked"), ["paused", 2]);
  assert.deepEqual(ending({ verification: [] }, "done"), ["unverified", 3]);
  const world = looping("--max 1");
  world.checkpoint("done", true, "t1");
  world.prove("fail");
  assert.deepEqual([world.outcome, world.last("exit_code").code], ["review", 3]);
});

Deno.test("an unverified loop leaves its plan open", () => {
  const world = new World();
  world.request();
  world.tool("plan", { ...PLAN, tests: [] });
  world.finish();
  world.command("/build --loop");
  world.prepare();
  world.request();
  world.checks(true);
  world.checkpoint("done", true, "t1");
  world.finish("");
  assert.deepEqual([world.outcome, world.state.approval.plan.status], ["unverified", "approved"]);
});

Deno.test("the checks of a blueprint file pass the guard, and only typed ones do not", () => {
  const { blueprint, options } = parseBlueprintFile("objective: x\nverification: a\nchecks: [b]", "f", {
    checks: ["c"],
  });
  assert.deepEqual(checksOf(blueprint.verification, options).map(({ guarded }) => guarded), [true, true, false]);
});

Deno.test("the late results of an earlier run do not count", () => {
  const world = looping();
  world.tool("loop_designer", { action: "checkpoint", status: "done", progress: "x" });
  const earlier = world.last("run_checks");
  world.command("/loop-stop");
  world.finish("", "aborted");
  world.command("/loop-start");
  world.prepare();
  world.request();
  world.checks(true, "t1", earlier);
  assert.deepEqual([world.state.loops.run.phase, world.state.loops.run.results], ["measuring", []]);
});

Deno.test("a loop pauses at its cost limit, and after 100 requests in one iteration", () => {
  const costly = looping("--cost 0.5");
  costly.send({ type: "reply_received", text: "", tokens: 1, cost: 0.48 });
  costly.request();
  assert.equal(costly.outcome, "running");
  costly.send({ type: "reply_received", text: "", tokens: 1, cost: 0.02 });
  costly.request();
  assert.equal(costly.outcome, "paused");

  const busy = looping();
  for (let n = 1; n < 100; n++) busy.request();
  assert.equal(busy.outcome, "running");
  busy.request();
  assert.deepEqual([busy.outcome, busy.last("abort")?.type], ["paused", "abort"]);
});

Deno.test("a switch to a mode that limits writes, or a move in the tree, pauses a loop", () => {
  const after = (act) => {
    const world = looping();
    act(world);
    return world.outcome;
  };
  assert.equal(after((world) => world.command("/plan")), "paused");
  assert.equal(after((world) => world.send({ type: "branch_leaving" })), "paused");
  assert.equal(after((world) => world.command("/mode code")), "running");
});

Deno.test("with no UI the agent cannot start a loop of its own", () => {
  const world = new World({ hasUI: false });
  world.request();
  world.tool("loop_designer", BLUEPRINT);
  world.vet();
  world.finish();
  assert.deepEqual([world.state.loops.run, world.dialogs], [undefined, []]);
  assert.match(world.last("tool_answer").text, /not started/);
});

Deno.test("Allow once does not lift a parent's jail", () => {
  const world = new World({
    config: "mine: {enabled_tools: [read]}",
    flag: "mine",
    ceilings: [{ mode: modeNamed("plan"), site: SITE }],
  });
  world.send({ type: "jail_probed", jail: JAIL });
  world.call(shell("npm test"));
  world.pick(/once/);
  assert.equal(world.last("verdict").verdict.type, "jail");
});

Deno.test("a grant from a dialog holds only in its mode", () => {
  const world = new World({ flag: "code" });
  world.call(shell("git push"));
  world.pick(/session/);
  assert.equal(world.last("verdict").verdict.type, "allow");
  world.command("/mode arch");
  world.call(shell("git push"));
  assert.equal(world.last("verdict").verdict.type, "block");
});

Deno.test("an answer does not outlive a switch of mode", () => {
  const world = new World({ flag: "code" });
  world.call(shell("git push"));
  world.command("/plan");
  world.pick(/once/);
  assert.equal(world.last("verdict"), undefined);
  assert.match(world.dialogs.at(-1).title, /^plan mode blocks/);
});

Deno.test("on_block: deny opens no dialog", () => {
  const world = new World({ flag: "code", config: "code: {on_block: deny}" });
  world.call(shell("git push"));
  assert.deepEqual([world.last("verdict").verdict.type, world.dialogs], ["block", []]);
});

Deno.test("a dialog that showed an older plan approves nothing", () => {
  const world = planned();
  world.command("/plan-review");
  world.request();
  world.tool("plan", { ...PLAN, steps: ["Drop the database"] });
  world.finish();
  world.pick(/^Build$/);
  assert.deepEqual([world.mode, world.state.approval.plan.status], ["plan", "pending"]);
});

Deno.test("a subagent's prompt approves nothing and switches nothing", () => {
  const world = planned({ isChild: true, hasUI: false });
  for (const text of ["go ahead", "build it"]) world.type(text);
  assert.deepEqual([world.mode, world.state.approval.plan.status], ["plan", "pending"]);
});

Deno.test("a faulty config starts the session in ask", () => {
  const world = new World({ config: "plan: 3" });
  world.call(writing("a.ts"));
  assert.deepEqual([world.mode, world.dialogs.length], ["ask", 1]);
});

Deno.test("a new session asks before it takes changed permissions", () => {
  const world = new World({ config: "code: {bash_policy: off}", previous: readConfig().config });
  const policy = () => world.state.modes.config.modes.find(({ mode }) => mode === "code").bash_policy;
  assert.equal(policy(), "non_destructive");
  world.pick(true);
  assert.equal(policy(), "off");
});
