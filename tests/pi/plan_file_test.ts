/** Plans as files, and decision records, in real Pi. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "../support/machine.ts";
import { bash, checkpoint, edit, hang, say, submit, tick, write } from "../support/model.ts";
import { FIXED, onHosts } from "../support/scratch.ts";

const PLAN = `# add() adds

## Steps
- [ ] Fix the operator in src/add.js
- [ ] Mention it in README.md

## Tests
- \`node --test\` should pass
`;
const WITH_PLAN = { files: { "PLAN.md": PLAN } };
const fix = () => write("src/add.js", FIXED);

onHosts("a plan is saved, committed, cloned, and built by pi -p", {}, async (scratch, model) => {
  const pi = await scratch.start();
  await pi.say("/plan fix add", submit(), say("There."));
  await pi.say("/plan-save");
  await pi.sees(/Saved PLAN\.md/);
  await pi.quit();
  const saved = scratch.read("PLAN.md");
  assert.match(saved, /1\. \[ \] Fix the operator in src\/add\.js\n2\. \[ \] Mention it/);
  scratch.commit();
  const clone = join(scratch.base, "clone");
  scratch.git("clone", "-q", ".", clone);
  scratch.dir = scratch.cwd = clone;
  scratch.env.HOME = join(scratch.base, "other");
  for (const name of [".pi/agent/models.json", ".pi/agent/settings.json"]) {
    scratch.write(join(scratch.env.HOME, name), scratch.read(join(scratch.home, name)));
  }

  model.plays(write("README.md"), tick(2), checkpoint("done"), fix(), tick(1), checkpoint("done"));
  const { code, stdout, stderr } = await scratch.run(["-p", "/build --loop PLAN.md"]);
  assert.match(
    stdout,
    /Loop 1 done: the check passes[^]*2 of 2 steps done, 2 files changed\nThe build matches/,
    stderr,
  );
  assert.equal(code, 0);
  assert.match(model.text(2), /Fix the operator in src\/add\.js[^]*has approved/);
  assert.equal(scratch.read("PLAN.md"), saved.replaceAll("[ ]", "[x]"));
});

const SAVED_ON_WINDOWS = "\ufeff---\r\ntitle: Sums\r\n---\r\n* [X] Read the code  \r\n* [ ] Fix it\r\n* [ ] Check\r\n" +
  "* [ ] Check\r\n\r\n```\r\n- [ ] Fix it\r\n```\r\n\r\n## Validation Commands\r\n- `node --test`";

onHosts(
  "ticks in a file count, and a tick changes one byte of it",
  { files: { "my plans/sums.md": SAVED_ON_WINDOWS } },
  async (scratch, model) => {
    const pi = await scratch.start();
    await pi.say('/build --fresh "my plans/sums.md"', tick(4), tick(4), tick(9), say("Some."));
    assert.match(model.news(0), /Steps done so far: 1\./);
    assert.match(pi.widget("plan"), /Plan 2\/4: Sums/);
    assert.match(pi.results[2].text, /no step 9/);
    const ticked = SAVED_ON_WINDOWS.replace("[ ] Check\r\n\r\n", "[x] Check\r\n\r\n");
    assert.equal(scratch.read("my plans/sums.md"), ticked);
    await pi.sees(/2 of 4 steps done, 0 files changed/);

    scratch.write("my plans/sums.md", ticked.replace("[X] Read", "[ ] Read").replace("[ ] Check", "[x] Check"));
    await pi.tries();
    assert.match(pi.widget("plan"), /▸ 1\..*\n.*· 2\..*\n.*✓ 3\..*\n.*✓ 4\./);
  },
);

onHosts("a name that is no plan is an error, and a sentence with a name in it is a task", {
  files: { "long.md": `- [ ] ${"word ".repeat(11_000)}`, "folder.md/a": "" },
}, async (scratch, model) => {
  const pi = await scratch.start(["--agent-mode", "plan"]);
  const faults = {
    "/build missing.md": /There is no file missing\.md/,
    "/build --loop README.md": /README\.md has no steps/,
    "/plan-review long.md": /long\.md is over 50000 characters/,
    "/build @folder.md": /folder\.md: expected a file/,
  };
  for (const [command, fault] of Object.entries(faults)) await pi.say(command).then(() => pi.sees(fault));
  assert.deepEqual([pi.status, model.requests.length], ["PLAN MODE", 0]);
  await pi.say("/build update README.md", say("Updated."));
  assert.match(model.news(), /^update README\.md/m);
  assert.equal((await scratch.run(["-p", "/build missing.md"])).code, 1);
});

onHosts("the agent cannot change the approved tests through the file", WITH_PLAN, async (scratch, model) => {
  model.plays(edit("PLAN.md", "node --test", "node --version"), tick(1), tick(2), say("Done."), say("Truly."));
  const { code, stdout, stderr } = await scratch.run(["-p", "/build PLAN.md", "Are you sure?"]);
  assert.match(stderr, /PLAN\.md changed while the agent was working/);
  assert.match(stdout, /2 of 2 steps done, 0 files changed\n✗ node --test \(exit 1\)/);
  assert.equal(code, 2);
});

onHosts("nor does its edit pass for the user's after Esc or a crash", WITH_PLAN, async (scratch, model) => {
  let pi = await scratch.start();
  await pi.type("/build PLAN.md", edit("PLAN.md", "node --test", "node --version"), hang());
  await until(() => model.script.length === 0);
  await pi.send({ type: "abort" });
  await pi.sees(/PLAN\.md changed while the agent was working/);
  await pi.tries();
  assert.doesNotMatch(pi.shown, /You edited/);

  await pi.type("Go on", edit("PLAN.md", "Fix the operator", "Look at the operator"), hang());
  await until(() => model.script.length === 0);
  pi.child.kill("SIGKILL");
  await pi.exited;
  pi = await scratch.start(["--continue"]);
  await pi.say("go", tick(1), say("Waiting."));
  assert.match(pi.shown, /PLAN\.md has changed[^]*node \[---test-\]\{\+--version\+\}/);
  assert.match(pi.results[0].text, /has not approved/);
});

onHosts("the user's edit of the file wins, and keeps the ticks", WITH_PLAN, async (scratch, model) => {
  const pi = await scratch.start();
  await pi.say("/build PLAN.md", fix(), tick(1), say("Half."));
  await pi.sees(/1 of 2 steps done/);
  scratch.write("PLAN.md", `${scratch.read("PLAN.md")}\n## Notes\nKeep it short.\n`);
  await pi.tries();
  assert.match(model.news(), /The user edited the plan[^]*Keep it short/);
  scratch.write("PLAN.md", scratch.read("PLAN.md").replace("- [ ] Mention it in README.md", "- [ ] Write NEWS.md"));
  await pi.tries(write("NEWS.md"), tick(2));
  assert.match(pi.shown, /You edited PLAN\.md/);
  await pi.sees(/2 of 2 steps done, 2 files changed\n✓ node --test[^]*The build matches the plan/);
  assert.match(scratch.read("PLAN.md"), /\[x\] Fix the operator.*\n- \[x\] Write NEWS\.md/);
});

onHosts("a file is reviewed: a tick, a drop, a comment, the mode, and closing", {
  files: { "PLAN.md": PLAN.replace("\n\n## Tests", "\n- [ ] Tell the team\n\n## Tests") },
}, async (scratch, model) => {
  const pi = await scratch.start(["--agent-mode", "plan"]);
  pi.answers.push(
    /a step/,
    /2\. Mention/,
    /Tick/,
    /1\. Fix/,
    /Comment/,
    "Use +, not sum()",
    /3\. Tell/,
    /Drop/,
    /Send/,
  );
  await pi.say("/plan-review PLAN.md", say("Noted."));
  assert.match(model.news(), /Step 1 \(Fix the operator in src\/add\.js\): Use \+, not sum\(\)/);
  assert.match(pi.shown, /- step 3: Tell the team[^]*`PLAN\.md` still has the earlier plan/);
  assert.equal(pi.status, "PLAN MODE");
  pi.answers.push(true);
  await pi.say("/plan-save");
  assert.equal(scratch.read("PLAN.md"), PLAN.replace("[ ] Mention", "[x] Mention"));

  pi.answers.push(/the mode/, /^code/, /^Build$/);
  await pi.say("/plan-review", say("Later."));
  assert.equal(pi.status, "BUILD MODE · code");
  assert.match(pi.widget("plan"), /Plan 1\/2/);
  pi.answers.push(/Close/);
  await pi.say("/plan-review");
  assert.equal(pi.widget("plan"), undefined);
});

onHosts("a file's tests pass the guard, and a refused loop changes nothing", {
  files: { "PLAN.md": `${PLAN}\n\`\`\`sh test\ntouch ran.txt\n\`\`\`\n` },
  home: { ".pi/modes/config.yaml": "deny_commands: [touch]\n" },
}, async (scratch, model) => {
  const pi = await scratch.start(["--agent-mode", "plan"]);
  await pi.say("/build --loop PLAN.md");
  await pi.sees(/No loop started, and nothing was approved/);
  assert.deepEqual([pi.status, pi.widget("plan"), model.requests.length], ["PLAN MODE", undefined, 0]);
  await pi.say("/build PLAN.md", fix(), tick(1), tick(2), say("Done."));
  await pi.sees(/✗ touch ran\.txt \(blocked/);
  assert.equal(scratch.read("ran.txt"), undefined);
});

onHosts("decision records are found on disk, and shown with a plan that they bear on", {
  files: {
    "doc/decisions/0001-floats.md": "# Use floats\n\nStatus: superseded by 0002\n\nSee src/add.js.\n",
    "doc/decisions/0002-integers.md": "# Use integers\n\nStatus: accepted\n\n`src/add.js` takes whole numbers.\n",
    "docs/adr/README.md": "# Index\n",
    "design/README.md": "# Index\n",
  },
}, async (scratch, model) => {
  let pi = await scratch.start();
  await pi.say(
    "/arch decide",
    write("draft.md", "# No classes\n"),
    bash("mv draft.md docs/adr/0001.md"),
    write("errors.md", "# Never throw\n"),
    bash("mv errors.md design/"),
    say("Recorded."),
  );
  await pi.quit();
  pi = await scratch.start();
  await pi.say("/plan fix add", submit(), say("There."));
  const told = model.news(-2);
  for (const record of ["docs/adr/0001.md: No classes", "design/errors.md: Never throw", "integers.md: Use integers"]) {
    assert.ok(told.includes(record), `${record} in ${told}`);
  }
  assert.doesNotMatch(told, /draft\.md|floats|Index/);
  assert.match(
    pi.results[0].shown,
    /Decisions that bear on it\n- `doc\/decisions\/0002-integers\.md`: Use integers.*\n\n/,
  );
});
