/** What each command's text comes to, and how a branch is read back. */
import assert from "node:assert/strict";
import { COMMANDS, completeMode, loopPrefix } from "../../core/session/commands.ts";
import { restore } from "../../core/session/history.ts";
import { formatCost, formatTime, formatTokens } from "../../core/util/format.ts";
import { someOf } from "../../core/util/text.ts";
import { BUILTIN_CONFIG } from "../../mod.ts";
import { planned, World } from "../support/world.ts";

function run(line) {
  const [, name, args] = /^\/(\S+) ?(.*)$/.exec(line);
  const [output] = COMMANDS[name].run(args);
  return output.signal ?? output;
}

Deno.test("each command's text comes to its signal or effect", () => {
  const cases = [
    ["/mode STATUS", { type: "gather_status" }],
    ["/mode why git push", { type: "classify", command: "git push" }],
    ["/mode why", { type: "notify" }],
    ["/loop-run", { type: "loop_refused" }],
    ["/loop-run --max no x", { type: "loop_refused" }],
    ["/loop-draft", { type: "notify" }],
    ["/loop-draft x", { type: "set_editor" }],
    ["/build @PLAN.md", { type: "load_plan", path: "PLAN.md" }],
    ["/build fix README.md", { type: "build_asked", task: "fix README.md" }],
    ["/build pass --max to it", { type: "build_asked", task: "pass --max to it" }],
    ["/build it --fresh", { type: "build_asked", task: "it", fresh: true }],
    ["/build it --loop --max 2", { type: "build_asked", task: "it", loop: { checks: [], max: 2 } }],
    ["/build --max 2", { type: "loop_refused", reason: "--max needs --loop." }],
    ["/build --loop --max no", { type: "loop_refused" }],
    ["/loop-start green", { type: "load_blueprint", path: "green" }],
    ["/loop-start #2", { request: { kind: "resume", id: 2, options: { checks: [] } } }],
    ["/loop-start --max no", { type: "loop_refused" }],
  ];
  for (const [line, expected] of cases) {
    const got = run(line);
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, got[key]])), expected, line);
  }
  assert.match(run("/loop-run --max no x").reason, /--max/);
  assert.deepEqual(completeMode(BUILTIN_CONFIG, "pl").map(({ value }) => value), ["plan"]);
});

Deno.test("a prefix designs a loop or runs it, but not in a subagent", () => {
  const kinds = ["loop: x", "loop!: x", "#loop x", "#loop! x", "/design-loop x", "/run-loop x"];
  assert.deepEqual(kinds.map((text) => loopPrefix(text).request.kind), [
    "design",
    "run",
    "design",
    "run",
    "design",
    "run",
  ]);
  assert.deepEqual(new World({ isChild: true }).type("loop!: x").map(({ consumed }) => consumed), [false]);
  assert.deepEqual(new World().type("plan: x").filter(({ type }) => /^p/.test(type)), [
    { type: "pass_input", id: "1", consumed: false },
  ]);
});

Deno.test("a loop that is asked for over a pending plan approves it only if the user chose that", () => {
  for (const [choice, status] of [[/^Approve/, "approved"], [/^Switch/, "pending"]]) {
    const world = planned();
    world.command("/loop-run x");
    world.pick(choice);
    assert.deepEqual([world.mode, world.state.approval.plan.status, world.outcome], ["yolo", status, "running"]);
  }
});

Deno.test("a file that exists is overwritten only with a yes", () => {
  const input = { type: "file_exists", save: { path: "a", text: "", overwrite: false } };
  assert.match(new World({ hasUI: false }).send(input)[0].text, /was not overwritten/);
  const world = new World();
  world.send(input);
  assert.deepEqual(world.pick(true), [{ ...input.save, type: "save_file", overwrite: true }]);
});

Deno.test("restore: the replies since the last switch, and whether the last came with a plan", () => {
  const [, plan] = planned().history.filter(({ data }) => /^(mode|plan)$/.test(data.type)).slice(-2);
  const [mode, prompt] = [{ type: "stored", data: { v: 2, type: "mode", mode: "plan" } }, { type: "prompt" }];
  const reply = (text) => ({ type: "reply", text });
  const read = (...history) => {
    const [{ signal: { replies, submitted } }, ...said] = restore(history);
    return [replies, submitted, ...said];
  };
  assert.deepEqual(read(reply("a"), mode, prompt, plan, reply("b")), [["b"], true]);
  assert.deepEqual(read(mode, plan, prompt, reply("b")), [["b"], false]);
});

Deno.test("times, counts, prices and long lists are shown as people read them", () => {
  assert.deepEqual([0, 61_000, 3_600_000].map(formatTime), ["0s", "1m1s", "1h"]);
  assert.deepEqual([999, 1500, 2_500_000].map(formatTokens), ["999", "1.5k", "2.5m"]);
  assert.deepEqual([0, 0.004, 1.5].map(formatCost), ["$0.00", "$0.0040", "$1.50"]);
  assert.deepEqual([someOf(["a", "b"], 2), someOf(["a", "b", "c"], 2)], [["a", "b"], ["a", "b", "and 1 more"]]);
});
