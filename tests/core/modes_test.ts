/** Switching, the flag, what a child inherits, and how modes are joined to loops and the host. */
import assert from "node:assert/strict";
import { inherit, readCeilings, writeCeilings } from "../../core/modes/inheritance.ts";
import { isGuarded, isReadOnly, permissionsOf } from "../../core/modes/mode.ts";
import { needsFacts } from "../../core/calls.ts";
import { isAtRest, planFileToRead, situationOf } from "../../core/state.ts";
import { BUILTIN_CONFIG, step } from "../../mod.ts";
import { looping, planned, readConfig, SITE, World } from "../support/world.ts";

const types = (effects) => effects.map(({ type }) => type);
const builtin = (name) => BUILTIN_CONFIG.modes.find(({ mode }) => mode === name);
const rules = (name) => JSON.parse(JSON.stringify({ mode: permissionsOf(builtin(name)), site: SITE }));

Deno.test("with no UI, text moves only to the flag's mode or to one that allows less", () => {
  const config = `denying: {bash_policy: off, deny_commands: x}
tools: {enabled_tools: [read, edit]}
open: {writable_paths: [], bash_policy: non_destructive}
lenient: {writable_paths: [], allow_commands: x}`;
  const goes = (flag, ...names) => {
    const world = new World({ config, flag, hasUI: false });
    for (const name of names) world.command(`/mode ${name}`);
    return world.mode;
  };
  const cases = [
    [["code", "yolo"], "code"],
    [["code", "plan"], "plan"],
    [["code", "plan", "code"], "code"],
    [["code", "arch"], "code"],
    [["code", "open"], "code"],
    [["code", "lenient"], "code"],
    [["yolo", "code"], "code"],
    [["build", "code"], "code"],
    [["denying", "yolo"], "denying"],
    [["denying", "plan"], "denying"],
    [["tools", "plan"], "tools"],
    [["typo", "plan"], "ask"],
    [[undefined, "code", "yolo"], "yolo"],
    [["yolo", "typo"], "ask"],
    [["plan", "typo"], "plan"],
  ];
  for (const [names, mode] of cases) assert.equal(goes(...names), mode, names.join(" → "));
});

Deno.test("a child is under its parents' rules, and a value that cannot be read means read-only", () => {
  const value = writeCeilings(1, [rules("plan"), rules("code")]);
  const modes = (text, pid) => readCeilings(text, pid, SITE).map(({ mode }) => mode.mode);
  assert.deepEqual([modes(value, 2), modes(value, 1), modes("{", 2), modes("", 2)], [["plan", "code"], ["plan"], [
    "ask",
  ], []]);
  const is = (variable, marks) => {
    const { hasUI, isChild } = inherit(SITE, variable, 2, marks);
    return [hasUI, isChild];
  };
  assert.deepEqual(is(value, { hasUI: false }), [false, true]);
  assert.deepEqual(is(value, { hasUI: true }), [true, false]);
  assert.deepEqual(is(undefined, { hasUI: false }), [false, false]);
  assert.deepEqual(is(undefined, { hasUI: true, isSubagent: true }), [false, true]);
  const starts = (parent) => new World({ config: "default_mode: code", ceilings: [rules(parent)] }).mode;
  assert.deepEqual(["plan", "orchestrator"].map(starts), ["plan", "yolo"]);
});

Deno.test("entering a mode that delegates looks for agents, and offers to copy them only if it was named", () => {
  const enters = (setup, line = "/mode orchestrator") => {
    const world = new World(setup);
    return [world, world.command(line).find(({ type }) => type === "find_subagents")];
  };
  assert.deepEqual([enters({})[1].named, enters({ isChild: true })[1], enters({}, "/mode code")[1]], [
    true,
    undefined,
    undefined,
  ]);
  assert.equal(enters({ flag: "orchestrator" }, "/mode typo")[1], undefined);
  const found = (input, ...given) =>
    enters(...given)[0].send({ type: "subagents_found", named: true, missing: ["a"], ...input });
  assert.deepEqual(found({}, {}, "/mode code"), []);
  assert.deepEqual(found({ missing: [] }, {}), []);
  assert.deepEqual(found({ obstacle: "No tool." }, {}), [{ type: "notify", level: "warning", text: "No tool." }]);
  assert.deepEqual([found({ named: false }, {}), found({}, { hasUI: false }), found({}, {})].map(types), [
    ["notify"],
    ["notify"],
    ["open_dialog"],
  ]);
});

Deno.test("build is the last working mode that was named or worked in, and /arch-off goes back", () => {
  const world = new World({ flag: "plan" });
  const after = (...lines) => (lines.forEach((line) => world.command(line)), world.mode);
  world.send({ type: "cycle_pressed" });
  world.send({ type: "cycle_pressed" });
  assert.equal(after("/build"), "yolo");
  assert.equal(after("/mode code", "/mode ask", "/arch", "/arch", "/arch-off"), "ask");
  assert.equal(after("/arch-off"), "ask");
  assert.match(world.shown, /Not in arch mode/);
  assert.equal(after("/mode build"), "code");
  world.send({ type: "config_read", read: readConfig("code: {writable_paths: []}"), asked: true });
  assert.equal(after("/mode build"), "yolo");
  assert.equal(after("/plan") && (world.send({ type: "cycle_pressed" }), after("/mode zzz")), "code");
  assert.match(world.shown, /no mode "zzz"\. The modes are yolo, /);

  const flagged = new World({ flag: "code" });
  flagged.command("/plan");
  flagged.command("/build");
  const cycled = new World({ flag: "plan" });
  cycled.send({ type: "cycle_pressed" });
  cycled.request();
  cycled.command("/plan");
  cycled.command("/build");
  assert.deepEqual([flagged.mode, cycled.mode], ["code", "code"]);
});

Deno.test("a mode's model stands in for the user's own, which returns on leaving, on an edit and on quitting", () => {
  const world = new World({ config: "plan: {model: big}\nask: {thinking: high}" });
  const used = (effects) =>
    effects.filter(({ type }) => type === "use_model").map(({ model }) => Object.values(model).join(" "));
  const edit = (text) => used(world.send({ type: "config_read", read: readConfig(text), asked: true }));
  assert.deepEqual(used(world.command("/mode code")), []);
  assert.deepEqual(used(world.command("/plan")), ["big off"]);
  assert.deepEqual(used(world.command("/plan")), []);
  assert.deepEqual(used(world.command("/mode ask")), ["own high"]);
  assert.deepEqual(edit("ask: {thinking: high, status: Q}"), []);
  assert.deepEqual(edit("ask: {thinking: low}"), ["own low"]);
  assert.deepEqual(edit("ask: {thinking: low, model: big}"), ["big low"]);
  assert.deepEqual(used(world.send({ type: "session_ending" })), ["own off"]);
  assert.deepEqual(used(world.command("/mode code")), ["own off"]);
  assert.deepEqual(used(world.send({ type: "session_ending" })), []);
});

Deno.test("the agent gets a mode only by the user's word or setting", () => {
  const asks = (setup, mode = "code") => {
    const world = new World({ flag: "ask", ...setup });
    world.tool("request_mode_switch", { mode });
    return world;
  };
  assert.match(asks({}, "ask").last("tool_answer").text, /already ask/);
  assert.match(asks({}, "god").last("tool_answer").text, /no mode "god"/);
  assert.match(asks({ hasUI: false, config: "auto_mode_switch: true" }).last("tool_answer").text, /^Refused/);
  assert.equal(asks({ config: "auto_mode_switch: true" }).mode, "code");
  for (const [answer, mode] of [[true, "code"], [false, "ask"]]) {
    const world = asks({});
    world.pick(answer);
    assert.equal(world.mode, mode);
  }
  const kinds = ["code", "ask"].map((mode) => {
    const world = planned();
    world.tool("request_mode_switch", { mode });
    return world.dialogs[0].type;
  });
  assert.deepEqual(kinds, ["choose", "confirm"]);
});

Deno.test("the picker offers a pending plan, and with no UI it only lists the modes", () => {
  const last = (world) => (world.command("/mode"), world.dialogs.at(-1)?.choices.at(-1));
  assert.match(last(planned()), /^Approve the plan/);
  assert.match(last(new World()), /^auto /);
  const alone = new World({ hasUI: false });
  assert.equal(last(alone), undefined);
  assert.match(alone.shown, /^Mode: yolo\. Name one of/);
});

Deno.test("a session opens in its stored mode, and in ask if a later switch may have been lost", () => {
  const stored = (data) => ({ type: "stored", data });
  const left = (mode) => stored({ v: 2, type: "mode", mode });
  const opens = (history, setup) => new World({ history, ...setup }).mode;
  for (const data of [3, { v: 9, type: "cut" }, { v: 2, type: "new" }, { v: 2, type: "mode" }]) {
    assert.equal(opens([left("code"), stored(data)]), "ask", JSON.stringify(data));
  }
  assert.equal(opens([left("code"), stored({ v: 2, type: "cut" })]), "code");
  assert.equal(opens([left("plan"), stored(3)]), "plan");
  assert.equal(opens([left("code"), stored(3)], { flag: "yolo" }), "yolo");
  assert.equal(opens([left("gone")]), "ask");
  assert.match(new World({ history: [stored(3)] }).shown, /Skipped 1 stored/);
  assert.deepEqual([new World({ history: [left("code")] }).shown, new World({ noLoops: "Too old." }).shown], [
    "",
    "Too old.",
  ]);
});

Deno.test("a loop stops for a mode that limits writes, Esc, a signal or another branch, each with its reason", () => {
  const reasonAfter = (act) => {
    const world = looping();
    act(world);
    return world.outcome === "running" ? "running" : world.loop.outcome.reason;
  };
  assert.equal(reasonAfter((w) => w.command("/mode code")), "running");
  assert.match(reasonAfter((w) => w.command("/plan")), /switched to plan/);
  assert.match(reasonAfter((w) => w.send({ type: "escape_pressed" })), /stopped by the user/);
  assert.match(reasonAfter((w) => w.send({ type: "session_ending", terminated: true })), /terminated/);
  assert.match(reasonAfter((w) => w.send({ type: "session_ending" })), /closed or reloaded/);
  const cancels = (world) => types(world.send({ type: "branch_changed", history: [] })).includes("cancel_checks");
  assert.deepEqual([cancels(looping()), cancels(new World())], [true, false]);
  const designing = new World();
  designing.command("/loop x");
  designing.command("/plan");
  assert.equal(designing.outcome, "running");
});

Deno.test("text after a switch waits for the turn of the loop that the switch stopped", () => {
  for (const say of [(w) => w.command("/plan why"), (w) => w.type("plan: why")]) {
    const world = looping();
    const effects = say(world);
    assert.deepEqual(effects.filter(({ type, consumed }) => type === "prompt" || consumed === false), []);
    assert.match(world.finish("", "aborted").find(({ type }) => type === "prompt").text, /why$/);
  }
  assert.equal(new World().command("/plan why").find(({ type }) => type === "prompt").text, "why");
  assert.equal(types(new World().command("/plan")).includes("prompt"), false);
});

Deno.test("decision records are looked for when a planner or a loop's designer starts", () => {
  const looks = (effects) => types(effects).includes("find_records");
  const starts = (line) => {
    const world = new World();
    world.command(line);
    if (line.startsWith("/loop")) world.prepare();
    return looks(world.send({ type: "turn_started" }));
  };
  assert.deepEqual(["/plan", "/loop x", "/mode ask"].map(starts), [true, true, false]);
  const world = new World();
  world.request();
  assert.deepEqual([looks(world.command("/plan")), looks(new World().command("/plan"))], [true, false]);
});

Deno.test("the files are handed to the agent only where there is a point to go back to", () => {
  const handed = (world) => world.send({ type: "turn_started" }).find(({ type }) => type === "hand_over")?.to;
  const stopped = looping();
  stopped.command("/loop-stop");
  assert.equal(stopped.finish("", "aborted").find(({ type }) => type === "hand_over").to, "user");
  const approved = planned();
  approved.command("/build");
  const reading = new World({ history: stopped.history, flag: "ask" });
  const worlds = [new World(), new World({ flag: "auto" }), new World({ history: stopped.history }), approved, reading];
  assert.deepEqual(worlds.map(handed), [undefined, "agent", "agent", "agent", undefined]);
});

Deno.test("a host hears of the view and the summary at the start, and then only when they change", () => {
  const world = new World();
  assert.deepEqual([world.last("show").view.busy, world.last("announce").summary.mode], [false, "yolo"]);
  assert.deepEqual(world.send({ type: "clock_ticked" }), []);
  assert.deepEqual(planned().last("announce").summary.plan, { revision: 1, status: "pending", steps: 2, done: 0 });
  const loop = looping();
  assert.deepEqual([loop.last("announce").summary.loop, loop.last("show").view.busy], [
    { id: 1, status: "running", iterations: 0 },
    true,
  ]);
  assert.deepEqual([world, loop].map(({ state }) => isAtRest(state)), [true, false]);
  assert.equal(planFileToRead(world.state), undefined);
  const worlds = [world, new World({ flag: "code" }), new World({ ceilings: [rules("plan")], flag: "yolo" })];
  assert.deepEqual(worlds.map(({ state }) => needsFacts(state)), [false, true, true]);
  const [, effects] = step(world.state, { type: "cycle_pressed" });
  assert.deepEqual(types(effects), ["store", "hand_down", "show", "announce"]);
});

Deno.test("a fault is told, a mode that is gone gives way to ask, and only a change is stored", () => {
  assert.match(new World({ config: "plan: 3" }).shown, /found 3\.\nThe session is in ask mode\.$/);
  const world = new World({ config: "mine: {}", flag: "mine" });
  assert.deepEqual(world.command("/mode mine"), []);
  world.send({ type: "config_read", read: readConfig("mine: 3"), asked: true });
  assert.deepEqual([world.mode, world.shown.split("\n").at(-1)], ["mine", "The last good config stays in force."]);
  world.send({ type: "config_read", read: readConfig(""), asked: true });
  assert.deepEqual([world.mode, /The mode mine is gone/.test(world.shown)], ["ask", true]);
});

Deno.test("a list of tools guards a mode, and makes it read-only if it has no file tool", () => {
  const { config } = readConfig("yolo: {enabled_tools: [read, edit]}");
  assert.deepEqual([config.modes[0].bash_policy, isGuarded(config.modes[0]), isReadOnly(config.modes[0])], [
    "off",
    true,
    false,
  ]);
  assert.deepEqual(["plan", "yolo"].map((name) => /^Plan the change/.test(builtin(name).prompt_suffix)), [true, false]);
});

Deno.test("the others know of a plan once it is approved, and of its open steps while its own loop runs", () => {
  const world = planned();
  const known = () => [situationOf(world.state).plan?.id, situationOf(world.state).openSteps];
  assert.deepEqual(known(), [undefined, 0]);
  world.command("/build --loop");
  world.prepare();
  assert.deepEqual(known(), [1, 2]);
});
