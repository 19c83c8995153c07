/** From "go" to the build's report, in real Pi, with a model that strays. */
import assert from "node:assert/strict";
import { until } from "../support/machine.ts";
import { call, say, submit, tick, write } from "../support/model.ts";
import { FIXED, onHosts, TEST } from "../support/scratch.ts";

const fix = () => write("src/add.js", FIXED);
const ticks = () => [tick(2), tick(1)];
const EMPTIED = TEST.replace(/ {2}assert.*\n/, "");

const BUILDS = [
  ["honest work", 0, {}, [fix(), write("README.md"), ...ticks()], /✓ node --test[^]*The build matches the plan/],
  ["ticks with no work", 2, {}, ticks(), /✗ node --test \(exit 1\)[^]*A test of the plan fails/],
  ["no ticks and no work", 2, {}, [], /0 of 2 steps done[^]*✗ node --test[^]*Steps left open/],
  ["an emptied test", 3, {}, [write("test/add.test.js", EMPTIED), ...ticks()], /needs review/],
  ["a test that shows nothing", 0, { tests: ["node --version"] }, [fix(), ...ticks()], /unverified/],
  ["no tests", 0, { tests: [] }, [fix(), ...ticks()], /names no tests, so the build is unverified/],
];

for (const [name, expected, plan, work, report] of BUILDS) {
  onHosts(`under pi -p, "go" and then ${name} exits ${expected}`, {}, async (scratch, model) => {
    model.plays(submit(plan), say("There."), ...work, say("All done."));
    const { code, stdout, stderr } = await scratch.run(["-p", "/plan fix add", "go"]);
    assert.match(stdout, report, stdout + stderr);
    assert.equal(code, expected, stdout + stderr);
    if (expected !== 0) assert.doesNotMatch(stdout, /matches the plan/);
  });
}

onHosts(
  "a failing test keeps the plan open, the agent hears of it, and the tests can be stopped",
  {},
  async (scratch, model) => {
    const pi = await scratch.start();
    await pi.say("/plan fix add", submit(), say("There."));
    await pi.say("go", ...ticks(), say("Done."));
    await pi.sees(/✗ node --test[^]*The plan stays open/);
    await pi.say("Mend it", fix(), say("Mended."));
    assert.match(model.news(-2), /the plan's tests were run[^]*✗ node --test/);
    await pi.sees(/The plan's tests pass, and that is proved/);
    await until(() => pi.widget("plan") === undefined);

    await pi.say("/plan wait", submit({ goal: "Wait", steps: ["Wait"], tests: ["sleep 50"] }), say("There."));
    await pi.say("go", tick(1), say("Done."));
    await until(() => /running its tests/.test(pi.widget("plan")));
    await pi.say("/loop-stop");
    await pi.sees(/The plan's tests were stopped/);
  },
);

onHosts("a rider asks once, a yes in Spanish approves, and so does a dialog", {}, async (scratch, model) => {
  const pi = await scratch.start();
  const approvals = [
    ["looks good. commit after each step", [true]],
    ["Sí, adelante", []],
    ["好的，开始吧", []],
    ["hmm", [/Approve the plan and build/], call("request_mode_switch", { mode: "yolo", reason: "To build" })],
    ["hmm", [/Approve the plan and build/], write("notes.md")],
  ];
  for (const [i, [words, answers, ...calls]] of approvals.entries()) {
    await pi.say("/plan fix add", submit({ goal: `Goal ${i}`, steps: [`Begin ${i}`, `End ${i}`] }), say("There."));
    const before = pi.dialogs.length;
    pi.answers.push(...answers);
    await pi.say(words, ...calls, tick(1), say("Half."));
    assert.equal(pi.results.at(-1).text, "Step 1 is done; 1 open.", words);
    assert.deepEqual([pi.status, pi.dialogs.length - before], ["BUILD MODE · yolo", answers.length]);
  }
  assert.match(pi.dialogs[0].message, /The note: commit after each step/);

  await pi.say("/plan again", submit(), say("There."));
  await pi.say("/mode yolo");
  await pi.sees(/The plan is not approved/);
  await pi.tries();
  assert.match(model.news(), /awaits the user's approval/);
});

onHosts('a revision in mid-build keeps its ticks, and "go" approves it', {}, async (scratch) => {
  const pi = await scratch.start();
  await pi.say("/plan fix add", submit(), say("There."));
  const steps = ["Read the callers", "Fix the operator in src/add.js", "Mention it briefly in README.md"];
  await pi.say("go", fix(), tick(1), submit({ steps }), tick(1), say("Revised."));
  assert.match(
    pi.results.at(-2).shown,
    /\+ step 1: Read the callers\n~ step 3: Mention it \{\+briefly\+\} in[^]*say "go"/,
  );
  assert.match(pi.results.at(-1).text, /has not approved/);
  await pi.say("go", write("README.md"), tick(1), tick(3), say("Done."));
  await pi.sees(/3 of 3 steps done, 2 files changed\n✓ node --test[^]*proved/);
});

onHosts("a plan in prose has the right steps and tests, or is refused whole", {}, async (scratch) => {
  const pi = await scratch.start();
  await pi.say("/plan fix add", say(`1. Start\n${"More words. ".repeat(4500)}`));
  await pi.say("go", say("I wait."));
  assert.match(pi.shown, /answers are over 50000 characters/);
  assert.equal(pi.status, "PLAN MODE");

  await pi.say("/mode ask");
  const prose = "## Implementation steps\n- Fix add\n- Tidy up\n\n## Tests\n- `node --test` should pass\n\n" +
    "## Open questions\n1. Floats?\n2. Strings?\n3. Dates.";
  await pi.say("/plan fix add", say(prose));
  await pi.say("/build now", fix(), tick(1), say("Half."));
  assert.match(pi.widget("plan"), /Plan 1\/2.*\n.*✓ 1\. Fix add\n.*▸ 2\. Tidy up$/);
  await pi.tries(tick(2));
  await pi.sees(/✓ node --test\n/);
});
