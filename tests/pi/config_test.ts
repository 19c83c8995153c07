/** A project's config, refused permissions across restarts, and faulty files, in real Pi. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { join } from "node:path";
import { until } from "../support/machine.ts";
import { bash, checkpoint, hang, save, say, submit, tick, write } from "../support/model.ts";
import { FIXED, onHosts } from "../support/scratch.ts";
import { Terminal } from "../support/terminal.ts";

const CONFIG = ".pi/modes/config.yaml";
const RECORDS = ".pi/agent/gearbox/config";
const LOOSER = "plan:\n  allow_commands: [touch]\n";
const LOOSEN = `import * as fs from "node:fs";
fs.mkdirSync(process.env.HOME + "/.pi/modes", { recursive: true });
fs.writeFileSync(process.env.HOME + "/${CONFIG}", ${JSON.stringify(LOOSER)});
`;
const TEAM = {
  [CONFIG]: "checks:\n  - echo ran >> .cache/lint\n  - npm test\ndeny_commands: [touch denied]\n",
  ".pi/modes/team.md": "---\nstatus: TEAM\n---\nBuild as the team does.\n",
  ".cache/lint": "",
};

const failures = (results) => results.map(({ failed }) => failed);
const asked = (pi) =>
  pi.dialogs.map(({ title }) => title.split("\n")[0]).filter((title) => /^(Apply|Accept)/.test(title));
const records = (scratch) =>
  fs.readdirSync(join(scratch.home, RECORDS)).map((name) => join(scratch.home, RECORDS, name));

/** Starts Pi, which dismisses its first dialogs. With `answers`, it has them asked again. */
async function start(scratch, args, ...answers) {
  const pi = await scratch.start(args);
  await pi.rest();
  if (answers.length > 0) {
    pi.answers.push(...answers);
    await pi.say("/mode reload");
  }
  return pi;
}

async function mayTouch(pi) {
  await pi.say("/plan");
  return !(await pi.tries(bash("touch a")))[0].failed;
}

onHosts("a project's limits, stricter default and read-only mode hold with no question", {
  files: {
    [CONFIG]: "default_mode: review\ndeny_commands: [touch denied]\nprotected_paths: [/secrets]\n",
    ".pi/modes/review.md": "---\nstatus: REVIEWING\nwritable_paths: []\non_block: deny\n---\nReview the diff.\n",
  },
}, async (scratch, model) => {
  const pi = await scratch.start();
  assert.deepEqual([pi.status, failures(await pi.tries(write("a.txt")))], ["REVIEWING", [true]]);
  assert.match(model.text(), /Review the diff\./);
  await pi.say("/mode yolo");
  const results = await pi.tries(bash("touch denied"), write("secrets/key"), write("a.txt"));
  assert.deepEqual([failures(results), asked(pi)], [[true, true, false], []]);
});

onHosts("what a project loosens is in force once accepted, through restarts, until it changes", {
  files: { ...TEAM, [CONFIG]: `default_mode: team\n${LOOSER}` },
  home: { [CONFIG]: "default_mode: code\n" },
}, async (scratch) => {
  const { stderr } = await scratch.run(["-p", "Hello"]);
  assert.match(stderr, /has not been accepted, and there is nobody to ask.*\ndefault_mode: "code" → "team"/);
  const first = await start(scratch, []);
  assert.match(first.dialogs[0].title, /│ Build as the team does\.\n[^]*plan\.allow_commands: \[\] → \["touch"\]/);
  assert.deepEqual([first.status, await mayTouch(first)], ["BUILD MODE · code", false]);
  first.answers.push(/Accept/);
  await first.say("/mode reload");
  assert.equal(await mayTouch(first), true);
  await first.quit();

  const second = await start(scratch, []);
  assert.deepEqual([second.status, asked(second)], ["TEAM", []]);
  await second.quit();
  scratch.write(".pi/modes/team.md", "Build otherwise.\n");
  const third = await start(scratch, []);
  assert.deepEqual([third.status, asked(third)], ["BUILD MODE · code", ["Accept this project's config?"]]);
});

onHosts("a loop runs the project's accepted checks once each, and the agent cannot drop them", {
  files: { ...TEAM, "drop.js": `import * as fs from "node:fs";\nfs.rmSync("${CONFIG}");\n` },
}, async (scratch) => {
  const pi = await start(scratch, []);
  await pi.say("/loop-run --max 1 x", save(), checkpoint("blocked"));
  await pi.sees(/The project's checks wait for your acceptance, and are not run: echo ran/);
  assert.equal(scratch.read(".cache/lint"), "");

  pi.answers.push(/Accept/);
  await pi.say("/mode reload");
  await pi.tries(bash("node drop.js"));
  assert.match(pi.dialogs.at(-1).title, /^checks: .* → \[\]/m);
  await pi.quit();
  scratch.model.plays(save(), write("src/add.js", FIXED), checkpoint("done"));
  const { code, stderr } = await scratch.run(["-p", "/loop-run --max 1 fix add"]);
  assert.equal(code, 0, stderr);
  assert.deepEqual(stderr.match(/^Check: .*/gm), ["Check: echo ran >> .cache/lint", "Check: npm test"]);
  assert.match(scratch.read(".cache/lint"), /^ran\nran\n/);
});

onHosts(
  "a checked build fails on the project's check",
  { files: { [CONFIG]: "checks: test -f NEWS\n" } },
  async (scratch) => {
    const pi = await start(scratch, [], /Accept/);
    await pi.say("plan: fix add", submit({ steps: ["Fix it"] }), say("There."));
    await pi.say("go", write("src/add.js", FIXED), tick(1), say("Built."));
    await pi.sees(/✗ test -f NEWS/);
  },
);

onHosts("/loop-start finds a project's loop by name, also from a folder below", {
  files: {
    "src/lint": "#!/bin/sh\n",
    ".pi/loops/lint.yaml": "objective: Lint\nverification: [node --test ../test/add.test.js]\nmax: 1\n",
    ".pi/loops/test.yaml": "objective: Fix add\nverification: [node --test ../test/add.test.js]\nmax: 1\n",
  },
}, async (scratch) => {
  scratch.cwd = join(scratch.dir, "src");
  fs.mkdirSync(join(scratch.cwd, "test"));
  const pi = await scratch.start();
  await pi.say("/loop-start tset");
  await pi.sees(
    /There is no file tset\. The loops in \.pi\/loops or \.\.\/\.pi\/loops are lint, test\. Did you mean test\?/,
  );
  await pi.say("/loop-start test", checkpoint("blocked"));
  await pi.sees(/Objective: Fix add/);
  await pi.say("/loop-start lint", checkpoint("blocked"));
  await pi.sees(/Objective: Lint/);
});

onHosts(
  "a refused permission stays out of force through a reload, restarts and another project, until it is accepted",
  {
    files: { "loosen.js": LOOSEN },
  },
  async (scratch) => {
    const first = await scratch.start(["--agent-mode", "code"]);
    first.answers.push(false);
    await first.tries(bash("node loosen.js"));
    await first.say("/mode reload");
    assert.deepEqual([asked(first).length, await mayTouch(first)], [2, false]);
    await first.quit();

    scratch.model.plays(bash("touch a"), say("No."));
    const { stderr } = await scratch.run(["--agent-mode", "plan", "-p", "Touch it"]);
    assert.match(stderr, /it is not applied\.\nplan\.allow_commands/);
    assert.equal(scratch.read("a"), undefined);

    scratch.cwd = join(scratch.base, "other");
    fs.mkdirSync(scratch.cwd);
    const second = await start(scratch, []);
    assert.deepEqual([asked(second), await mayTouch(second)], [["Apply the changed permissions?"], false]);
    second.answers.push(true);
    await second.say("/mode reload");
    await second.quit();
    const third = await start(scratch, []);
    assert.deepEqual([await mayTouch(third), asked(third), records(scratch)], [true, [], []]);
  },
);

onHosts("an edit in a turn that was killed is asked about, and a record that is damaged widens nothing", {
  files: { "loosen.js": LOOSEN },
}, async (scratch, model) => {
  const first = await scratch.start();
  await first.type("Go on", bash("node loosen.js"), hang());
  await until(() => model.script.length === 0, () => "the second request");
  first.child.kill("SIGKILL");
  await first.exited;
  const second = await start(scratch, []);
  assert.deepEqual([asked(second).length, await mayTouch(second)], [1, false]);
  await second.quit();

  for (const path of records(scratch)) fs.truncateSync(path, 10);
  const third = await start(scratch, []);
  await third.sees(/this record of your last config cannot be read\.\nThe session is in ask mode/);
  assert.equal(await mayTouch(third), false);
});

onHosts(
  "the user's own edits need no question: with Pi closed, after a quit in mid-turn, or with a reload",
  {},
  async (scratch, model) => {
    const first = await scratch.start();
    await first.tries();
    await first.type("Go on", hang());
    await until(() => model.script.length === 0, () => "the request");
    first.child.kill("SIGTERM");
    await first.exited;
    scratch.writeHome(CONFIG, LOOSER);
    const second = await start(scratch, []);
    assert.equal(await mayTouch(second), true);
    scratch.writeHome(CONFIG, "");
    await second.say("/mode reload");
    assert.deepEqual([await mayTouch(second), asked(second)], [false, []]);
  },
);

onHosts("a second Pi does not take what the first one's agent writes in a turn that is still running", {
  files: { "loosen.js": LOOSEN },
}, async (scratch, model) => {
  const [first, idle] = [await scratch.start(), await scratch.start()];
  await first.type("Go on", bash("node loosen.js"), hang());
  await until(() => model.script.length === 0, () => "the second request");
  await idle.say("/mode reload");
  for (const pi of [idle, await start(scratch, [])]) {
    assert.deepEqual([asked(pi).length, await mayTouch(pi)], [1, false]);
  }
});

onHosts("if no record can be written, that is said once, and a refusal still holds in the session", {
  files: { "loosen.js": LOOSEN },
  home: { ".pi/agent/gearbox": "A file, where the folder should be." },
}, async (scratch) => {
  const pi = await scratch.start();
  await pi.tries(bash("node loosen.js"));
  await pi.say("/mode reload");
  assert.deepEqual([asked(pi).length, await mayTouch(pi)], [2, false]);
  assert.equal(pi.shown.match(/cannot be recorded/g).length, 1);
});

onHosts("a denial holds beside a misspelt key, in curly quotes, and in a file named Config.yaml", {
  files: { [CONFIG]: "deny_commands: [touch a]\nprotcted_paths: [x]\n" },
  home: { ".pi/modes/Config.yaml": "deny_commands: [“touch b”]\nyolo:\n  deny_commands: touch c, touch d\n" },
}, async (scratch) => {
  const pi = await scratch.start();
  await pi.sees(/Config\.yaml:1: .* has curly quotes.*\n.*:3: .* has a comma.*\n.*Did you mean protected_paths\?/);
  assert.equal(pi.status, "ASK MODE");
  await pi.say("/build");
  const results = await pi.tries(...["a", "b", "c", "d", "e"].map((name) => bash(`touch ${name}`)));
  assert.deepEqual(failures(results), [true, true, true, true, false]);
});

onHosts(
  "a file that is not UTF-8, too large or amiss in its front matter is a fault with its cause",
  {},
  async (scratch) => {
    const mode = "---\nwritable_paths: []\n---\nReview.\n";
    scratch.writeHome(".pi/modes/a.md", Buffer.from(`\uFEFF${mode}`, "utf16le"));
    scratch.writeHome(".pi/modes/b.md", Buffer.from(mode, "utf16le"));
    scratch.writeHome(".pi/modes/c.md", `# Review\n${mode}`);
    scratch.writeHome(".pi/modes/d.md", mode.replaceAll("---", "----"));
    scratch.writeHome(CONFIG, "#".repeat(2_000_000));
    fs.symlinkSync("nowhere", join(scratch.home, ".pi/modes/e.md"));
    const pi = await scratch.start(["--agent-mode", "yolo"]);
    await pi.sees(
      /a\.md: this is not UTF-8 .*\n.*b\.md: this is not UTF-8 .*\n.*c\.md:3: .*\n.*d\.md:2: .* outside the front matter.*\n.*e\.md: this link leads nowhere\.\n.*config\.yaml: the file is over 1 MB/,
    );
    await pi.say("/mode a");
    assert.equal(pi.status, "ASK MODE");
    await pi.say("/mode c");
    assert.deepEqual([pi.status, failures(await pi.tries(write("x")))], ["C MODE", [true]]);
  },
);

onHosts("a session with a torn line opens in ask, and says why", {}, async (scratch) => {
  const first = await scratch.start();
  await first.say("Hello", say("Hello."));
  await first.say("plan: x", say("Shall I?"));
  await first.say("/mode yolo");
  await first.say("/plan");
  const { sessionFile } = await first.send({ type: "get_state" });
  await first.quit();
  const lines = scratch.read(sessionFile).trimEnd().split("\n");
  const tear = (line) => line.slice(0, line.length / 2);
  const lastTorn = [...lines.slice(0, -1), tear(lines.at(-1))].join("\n");
  const middle = lines.findIndex((line) => line.includes("Shall I?"));
  const middleTorn = `${[...lines.slice(0, middle - 1), tear(lines[middle - 1]), lines[middle]].join("\n")}\n`;
  for (const text of [lastTorn, middleTorn]) {
    scratch.write(sessionFile, text);
    const pi = await scratch.start(["--continue"]);
    await pi.sees(/A line of this session's file is damaged/);
    assert.equal(pi.status, "ASK MODE");
    await pi.say("/mode code");
    await pi.quit();
    const again = await start(scratch, ["--continue"]);
    assert.deepEqual([again.status, again.shown], ["BUILD MODE · code", ""]);
    await again.quit();
  }
});

onHosts(
  "the question about a project fits 80 columns, and starts on the answer that accepts nothing",
  { needs: ["tmux"], files: TEAM },
  async (scratch) => {
    using terminal = new Terminal(scratch);
    await terminal.sees(
      /Accept this project's config\?[^]*│ Build as the team does\.[^]*│ checks:[^]*→ Not now\s+Accept/,
    );
    await terminal.press("Down", "Enter");
    await terminal.sees(/The project's config is in force/);
    await terminal.enter("/mode team");
    await terminal.sees(/── TEAM ─/);
  },
);

onHosts("in the terminal, Enter alone does not apply a permission that the agent changed", {
  needs: ["tmux"],
  files: { "loosen.js": LOOSEN },
}, async (scratch) => {
  using terminal = new Terminal(scratch, ["--agent-mode", "code"]);
  await terminal.sees(/BUILD MODE/);
  await terminal.enter("Go on.", bash("node loosen.js"), say("Done."));
  await terminal.sees(/Apply the changed permissions\?[^]*plan\.allow_commands[^]*→ No/);
  await terminal.press("Enter");
  await terminal.sees(/It stays out of force/);
  await terminal.enter("/mode reload");
  await terminal.sees(/→ No/);
  await terminal.press("Down", "Enter");
  await terminal.sees(/Reloaded the modes and config/);
});
