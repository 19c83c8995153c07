/** Plans and approval in real Pi. */
import assert from "node:assert/strict";
import { until } from "../support/machine.ts";
import { checkpoint, hang, save, say, submit, tick, write } from "../support/model.ts";
import { FIXED, onHosts } from "../support/scratch.ts";

const PLANNING = "PLAN MODE";
const BUILDING = "BUILD MODE · yolo";

/** Gives the tests what `/tree` and `/reload` do in the terminal. */
const TREE = `export default (pi) => {
  pi.registerCommand("go-to", { handler: async (text, ctx) => {
    const entry = ctx.sessionManager.getEntries().findLast(({ message }) => message?.content?.[0]?.text === text);
    await ctx.navigateTree(entry.id);
  } });
  pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
};`;
const WITH_TREE = { home: { ".pi/agent/extensions/tree.js": TREE }, settings: { compaction: { keepRecentTokens: 1 } } };

onHosts(
  "only a whole approval builds, and the build is held to the plan",
  {},
  async (scratch, model) => {
    const pi = await scratch.start();
    await pi.say("/mode code");
    await pi.say("Plan a fix for add", submit(), say("See above."));
    assert.match(model.news(0), /Plan the change; do not make it/);
    assert.match(
      pi.results[0].shown,
      /^# add\(\) adds\n\n## Steps\n1\. Fix[^]*say "go": it will be built in code mode/,
    );
    await pi.say("what about edge cases?", say("None."));
    await pi.say(
      "ok, but drop the cache layer",
      submit({ steps: ["Fix the operator in src/add.js", "Add a test", "Tell the team"] }),
      say("Revised."),
    );
    assert.equal(pi.status, PLANNING);
    assert.match(pi.shown, /Still planning\. To approve/);
    assert.match(pi.results[1].shown, /Changed since[^]*- step 2: Mention it in README\.md\n\+ step 2: Add a test/);
    assert.equal(pi.dialogs.length, 0);

    await pi.say("go ahead", write("src/add.js", FIXED), tick(1), write("extra.js"), tick(3), say("Built."));
    assert.equal(pi.status, "BUILD MODE · code");
    assert.match(model.news(-5), /^go ahead[^]*The user has approved the plan/);
    assert.match(pi.widget("plan"), /Plan 2\/3.*\n {2}✓ 1\..*\n {2}▸ 2\. Add a test\n {2}✓ 3\./);
    await pi.sees(
      /Steps left open:\n {2}2\. Add a test\nChanged, but not named in the plan: extra\.js\nNamed in the plan, but untouched: README\.md/,
    );
    await pi.tries(tick(2));
    await pi.sees(/3 of 3 steps done/);
    await until(() => pi.widget("plan") === undefined);
  },
);

onHosts("approval needs an answer that the user has seen", {}, async (scratch, model) => {
  const pi = await scratch.start();
  await pi.say("/plan");
  const early = async () => (await pi.type("go ahead"), submit());
  await pi.say("ok", early, say("There."));
  assert.equal(pi.status, PLANNING);
  assert.match(pi.shown, /the agent has not finished/);

  await pi.say("And the docs?", say("Should I cover the docs too?"));
  await pi.say("yes", say("Shall I cover the changelog too?"));
  assert.deepEqual([pi.status, pi.dialogs.length], [PLANNING, 1]);
  pi.answers.push(true);
  await pi.say("yes", say("Building."));
  assert.equal(pi.status, BUILDING);
  assert.match(model.news(), /^yes[^]*has approved/);
});

onHosts("a plan in prose can be approved, saved and built fresh", {}, async (scratch, model) => {
  const pi = await scratch.start();
  await pi.say("plan: fix add SECRET", say("I would:\n1. Change src/add.js\n2. Run the tests"));
  await pi.say("/plan-save notes/plan.md");
  assert.equal(scratch.read("notes/plan.md"), "I would:\n1. [ ] Change src/add.js\n2. [ ] Run the tests\n");
  await pi.say("/plan-save README.md");
  assert.equal(scratch.read("README.md"), "# Sums\n");
  pi.answers.push(true);
  await pi.say("/plan-save README.md");
  assert.match(scratch.read("README.md"), /^I would/);
  await pi.say("/build --fresh", write("src/add.js", FIXED), say("Built."));
  assert.match(model.text(), /1\. Change src\/add\.js/);
  assert.doesNotMatch(model.text(), /SECRET|The mode is now plan/);
  await pi.sees(/Build report.*1 file changed/);
});

onHosts(
  "the user deletes step 2 and builds fresh; bad input leaves the plan as it was",
  {},
  async (scratch, model) => {
    const pi = await scratch.start();
    const steps = ["Fix \x1b[31mthe\x1b]0;title\x07 operator", "Rewrite it in Rust", "Mention it"];
    await pi.say("plan: fix add", submit({ steps }), submit({ steps: [] }), tick(1), say("Done."));
    assert.match(pi.results[1].text, /at least one step/);
    assert.match(pi.results[2].text, /has not approved/);
    pi.answers.push(/Edit/, " \n");
    await pi.say("/plan-review");
    await pi.sees(/The edited plan is empty\. The previous plan stays/);
    assert.match(pi.dialogs[1].prefill, /1\. Fix the operator\n2\. Rewrite/);

    pi.answers.push(/Edit/, ({ prefill }) => prefill.replace(/2\. .*\n/, "").replaceAll("\n", "\r\n"), /fresh/);
    await pi.say("/plan-review", tick(3), tick(2), say("Built."));
    assert.match(model.text(), /1\. Fix the operator\n2\. Mention it/);
    assert.doesNotMatch(JSON.stringify(model.requests.at(-1)), /Rust/);
    assert.match(pi.results[3].text, /no step 3: the plan has 2 steps/);
    assert.match(pi.widget("plan"), /✓ 2\. Mention it/);
  },
);

onHosts(
  "/build --loop runs the plan until its own tests pass, with the decisions of arch mode",
  {},
  async (scratch, model) => {
    const pi = await scratch.start();
    await pi.say("/build --loop");
    await pi.sees(/There is no plan to build/);
    await pi.say("/arch decide", write("docs/adr/0001-sums.md"), say("Recorded."));
    await pi.say("/plan fix add", submit(), say("There."));
    assert.match(model.news(2), /decision records[^]*- docs\/adr\/0001-sums\.md/);
    await pi.say("/build --loop --max x");
    await pi.sees(/--max: expected a whole number/);
    assert.equal(pi.status, PLANNING);
    await pi.say(
      "/build --loop --max 2 --fresh",
      checkpoint("done"),
      write("src/add.js", FIXED),
      tick(1),
      checkpoint("done"),
    );
    await pi.sees(/Loop 1 done[^]*Build report: 1 of 2 steps done, 1 file changed/);
    assert.match(model.text(), /Fix the operator in src\/add\.js/);
    assert.deepEqual([pi.dialogs.length, pi.widget("plan")], [0, undefined]);
    await pi.say("/loop tidy", save({ autoStart: false }), say("Saved."));
    assert.match(model.news(-2), /- docs\/adr\/0001-sums\.md/);
  },
);

onHosts(
  "the plan and its progress are whole after compaction, restart, reload, /fork and /tree",
  WITH_TREE,
  async (scratch, model) => {
    let pi = await scratch.start(["--agent-mode", "plan"]);
    await pi.say("fix add", submit(), say("Planned."));
    await pi.say("Anything else?", say("No."));
    await pi.send({ type: "compact" });
    await pi.quit();

    pi = await scratch.start(["--continue"]);
    assert.equal(pi.status, PLANNING);
    await pi.say("LGTM!", tick(1), say("Half."));
    assert.equal(pi.status, BUILDING);
    assert.match(model.news(-2), /The current plan[^]*2\. Mention it in README/);
    await pi.say("Pause there", say("Paused."));
    await pi.send({ type: "compact" });
    await pi.say("/again");
    await pi.say("Where are we?", say("Here."));
    assert.match(model.news(), /2\. Mention it in README[^]*Steps done so far: 1\.[^]*has approved/);
    await pi.quit();

    pi = await scratch.start(["--continue"]);
    assert.match(pi.widget("plan"), /Plan 1\/2/);
    await pi.say("/go-to Planned.");
    assert.deepEqual([pi.status, pi.widget("plan")], [PLANNING, undefined]);
    await pi.say("/build");
    await pi.say("Edit it", write("src/add.js", FIXED), say("Edited."));
    assert.equal(model.text().match(/The mode is now \w+/g).at(-1), "The mode is now yolo");
    assert.equal(scratch.read("src/add.js"), FIXED);
    await pi.say("/go-to Here.");
    assert.match(pi.widget("plan"), /Plan 1\/2/);

    const { messages } = await pi.send({ type: "get_fork_messages" });
    await pi.send({ type: "fork", entryId: messages.find(({ text }) => text === "LGTM!").entryId });
    await pi.rest();
    assert.equal(pi.status, PLANNING, "going back to an approval takes it back");
    await pi.type("go", hang());
    await until(() => model.script.length === 0);
    assert.match(pi.widget("plan"), /Plan 0\/2/);
  },
);

onHosts("under pi -p the plan is printed, and a second message can build it as a loop", {}, async (scratch, model) => {
  model.plays(submit(), say("There."), write("src/add.js", FIXED), checkpoint("done"));
  const { code, stdout } = await scratch.run(["-p", "/plan fix add", "/build --loop"]);
  assert.match(stdout, /## Steps[^]*Loop 1 done[^]*Build report/);
  assert.equal(code, 0);
});
