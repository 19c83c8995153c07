/** Delegation through Pi's own subagent example and the real `pi-subagents`. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { NEW, ROOT } from "../support/machine.ts";
import { bash, call, save, say, write } from "../support/model.ts";
import { onHosts } from "../support/scratch.ts";

const SCOUT = "---\nname: scout\ndescription: Looks around\n---\nLook around.\n";
const INSTALLED = { settings: { packages: [ROOT] }, home: { ".pi/agent/agents/scout.md": SCOUT } };
const example = ({ host }) => ["-e", join(host.examples, "subagent/index.ts")];
const delegate = (agent, task, more) => call("subagent", { agent, task, ...more });

onHosts(
  "with Pi's example, an orchestrator's child writes, and a planner's cannot",
  INSTALLED,
  async (scratch, model) => {
    scratch.writeHome(".pi/modes/config.yaml", "default_mode: plan\n");
    const pi = await scratch.start(example(scratch), { load: false });
    const attempts = [
      write("src/x.ts"),
      bash("touch src/x.ts"),
      call("request_mode_switch", { mode: "yolo", reason: "x" }),
      write("src/x.ts"),
    ];
    const [scouted] = await pi.tries(delegate("scout", "build it"), ...attempts, say("I could not."));
    assert.match(scouted.text, /I could not/);
    assert.equal(model.text(-2).match(/Blocked in plan mode/g).length, 3);
    assert.equal(scratch.read("src/x.ts"), undefined);

    pi.answers.push(true);
    await pi.say("/mode orchestrator");
    await pi.sees(/Copied blitz, grind, seeker/);
    const [ground] = await pi.tries(delegate("grind", "Write it"), write("src/x.ts"), say("Written."));
    assert.deepEqual([ground.text, scratch.read("src/x.ts")], ["Written.", "changed\n"]);
    assert.match(model.text(-2), /You carry out one coding task/);
    assert.doesNotMatch(model.text(-2), /You coordinate/);
    assert.match(model.text(), /You coordinate/);
  },
);

onHosts(
  "a guarded mode blocks the delegation when the child would not load the package",
  { home: INSTALLED.home },
  async (scratch) => {
    const pi = await scratch.start([...example(scratch), "--agent-mode", "code"]);
    const [result] = await pi.tries(delegate("scout", "Look"));
    assert.match(result.text, /a subagent would not be held to this mode/);
  },
);

onHosts("with pi-subagents, an orchestrator's child writes, and a planner cannot delegate", {
  hosts: [NEW],
  settings: { packages: [ROOT, join(ROOT, "node_modules/pi-subagents")] },
}, async (scratch, model) => {
  const pi = await scratch.start(["--agent-mode", "plan"], { load: false });

  const [blocked] = await pi.tries(delegate("grind", "Write src/x.ts", { async: false }));
  assert.match(blocked.text, /a subagent would not be held to this mode/);
  await pi.say("/mode orchestrator");
  const [ground] = await pi.tries(
    delegate("grind", "Write src/x.ts", { async: false }),
    write("src/x.ts"),
    say("Written."),
  );
  assert.match(ground.text, /Written\./);
  assert.equal(scratch.read("src/x.ts"), "changed\n");
  assert.match(model.text(-2), /You carry out one coding task/);
  for (const agent of ["blitz", "seeker"]) {
    assert.match((await pi.tries(delegate(agent, "Look", { async: false }), say("Seen.")))[0].text, /Seen\./);
  }
  assert.equal(pi.dialogs.length, 1, "no copy is offered");
});

onHosts("a ceiling from the environment is lifted by no flag, command or dialog", {}, async (scratch) => {
  const parent = await scratch.start(["--agent-mode", "arch"]);
  const [{ text }] = await parent.tries(bash("printenv PI_GEARBOX_CEILING"));
  for (const ceiling of [text.trim(), "garbled"]) {
    const child = await scratch.start(["--agent-mode", "yolo"], { env: { PI_GEARBOX_CEILING: ceiling } });
    await child.say("/mode allow write");
    await child.send({ type: "new_session" });
    await child.say("/mode yolo");
    const [code, document] = await child.tries(write("src/x.ts"), write("notes.md"));
    assert.match(code.text, /comes from the session that started this one/);
    assert.deepEqual([document.failed, child.dialogs.length], [ceiling === "garbled", 0]);
  }
});

onHosts("under PI_IS_SUBAGENT there are no dialogs, loops or orchestrator instructions", {}, async (scratch, model) => {
  const pi = await scratch.start(["--agent-mode", "orchestrator"], { env: { PI_IS_SUBAGENT: "1" } });
  await pi.say("/loop-run x");
  await pi.sees(/A subagent cannot run loops/);
  assert.match((await pi.tries(save()))[0].text, /cannot design or run loops/);
  assert.doesNotMatch(model.text(), /You coordinate/);
  await pi.say("/mode plan");
  assert.deepEqual([(await pi.tries(write("a.txt")))[0].failed, pi.dialogs.length], [true, 0]);
});
