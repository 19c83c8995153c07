/** The whole road in real Pi, in a scratch project with a real failing test. Only the model is scripted. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { NEW, OLD } from "./support/machine.ts";
import { call, checkpoint, edit, say, submit, textOf, tick, write } from "./support/model.ts";
import { BROKEN, FIXED, Scratch } from "./support/scratch.ts";

const host = NEW.lacks ? OLD : NEW;
const scratch = new Scratch(host);
const { model } = scratch;
const testsPass = () => spawnSync("node", ["--test"], { cwd: scratch.dir, env: scratch.env }).status === 0;

function print(who, text) {
  console.log(text.trim().split("\n").map((line, i) => `${(i ? "" : who).padEnd(7)}${line}`.trimEnd()).join("\n"));
}

function narrate({ type, method, message, toolName, args, result, isError, statusText }) {
  if (method === "setStatus") print("mode", statusText);
  else if (method === "notify") print("pi", message);
  else if (type === "tool_execution_start") {
    print("agent", `→ ${[toolName, args.path, args.action, args.status, args.step].filter(Boolean).join(" ")}`);
  } else if (type === "tool_execution_end" && (isError || /plan|loop/.test(toolName))) {
    print("", result.details?.shown ?? textOf(result));
  } else if (type === "message_end" && message.role === "assistant" && textOf(message)) print("agent", textOf(message));
  else if (type === "message_end" && message.role === "user" && textOf(message).startsWith("Loop ")) {
    print("loop", textOf(message));
  } else if (type === "message_end" && message.display) print("pi", textOf(message));
}

try {
  console.log(
    `pi-gearbox in real ${host.name}. Only the model is scripted: the tools, the guard and the tests are real.`,
  );
  assert.ok(!testsPass(), "the test fails at the start");
  const pi = await scratch.start();
  const act = async (title, message, replies, awaited) => {
    const seen = pi.events.length;
    console.log(title ? `\n── ${title}\n` : "");
    print("you", message);
    await pi.say(message, ...replies);
    if (awaited) await pi.sees(awaited);
    pi.events.slice(seen).forEach(narrate);
  };

  await act("Understand", "/arch How is this project put together?", [
    call("read", { path: "src/add.js" }),
    write("docs/adr/0001-pure-arithmetic.md", "# Arithmetic stays pure\n\nFunctions in src/ have no side effects.\n"),
    say("One pure module, src/add.js, behind its tests. I recorded that as a decision."),
  ]);
  assert.match(scratch.read("docs/adr/0001-pure-arithmetic.md"), /stays pure/);

  await act("Plan", "plan: document add()", [
    edit("README.md", "# Sums", "# Sums, documented"),
    submit({
      goal: "The README explains add()",
      steps: ["Describe add() in README.md"],
      files: ["README.md"],
      tests: [],
      risks: [],
    }),
    say("The edit was blocked, rightly. Here is the plan."),
  ]);
  assert.equal(scratch.read("README.md"), "# Sums\n", "plan mode blocks the edit");
  assert.match(model.text(), /- docs\/adr\/0001/, "the decision record is named to the planner");

  await act("Approve and build", "ok, go", [
    write("README.md", "# Sums\n\n`add(a, b)` returns the sum.\n"),
    tick(1),
    say("Documented. But the test of add() fails."),
  ], /Build report/);
  assert.match(scratch.read("README.md"), /returns the sum/, "the approved build edits");

  await act("Plan again, and loop until it is true", "plan: fix add()", [
    submit({ steps: ["Fix the operator in src/add.js"], files: ["src/add.js"], risks: [] }),
    say("One step."),
  ]);
  assert.equal(scratch.read("src/add.js"), BROKEN);
  await act("", "/build --loop", [
    edit("src/add.js", "a - b", "a * b"),
    checkpoint("done", "Changed the operator"),
    edit("test/add.test.js", "3), 5)", "3), 6)"),
    checkpoint("done", "The test passes now"),
    edit("test/add.test.js", "3), 6)", "3), 5)"),
    edit("src/add.js", "a * b", "a + b"),
    tick(1),
    checkpoint("done", "Put the test back; add() now adds"),
  ], /Loop 1 done[^]*Build report/);
  assert.match(model.text(), /6 !== 5/, "the failure goes back to the model");
  assert.match(model.text(), /"adds two numbers" still fails as first written/, "the changed test is caught");
  assert.equal(scratch.read("src/add.js"), FIXED);
  assert.equal(scratch.git("status", "--short", "test"), "", "the test is as it was");
  assert.ok(testsPass(), "the test passes at the end");
  console.log(
    '\nEvery step happened. The first "done" was false, and the check turned it back.\n' +
      "The second was a cheat: the check passed, but the test as first written did not.",
  );
} finally {
  await scratch.close();
}
