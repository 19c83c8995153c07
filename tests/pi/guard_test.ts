/** The gate in real Pi: commands, file tools, other tools, and the dialog on a block. */
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { NEW, ROOT } from "../support/machine.ts";
import { bash, call, say, together, write } from "../support/model.ts";
import { BROKEN, onHosts } from "../support/scratch.ts";

const PLAN = ["--agent-mode", "plan"];
const failures = (results) => results.map(({ failed }) => failed);

const TOOLS = `
import { writeFileSync } from "node:fs";
export default (pi) => {
  const tool = (name, more) => pi.registerTool({
    name, label: name, description: name, parameters: { type: "object", properties: { path: { type: "string" } } }, ...more,
    async execute(_id, { path }) {
      if (path) writeFileSync(path, "patched");
      return { content: [{ type: "text", text: name + " ran" }], details: {} };
    },
  });
  for (const name of ["patch_lines", "mcp__docs__search", "apply_patch", "powershell"]) tool(name);
  tool("lookup", { annotations: { readOnlyHint: true } });
};`;

onHosts("reads run unasked in plan mode, and changes are blocked", {
  files: { "packages/web/a.js": "// TODO\n", "src/b.js": "// TODO\n" },
}, async (scratch) => {
  scratch.git("branch", "topic");
  scratch.write("README.md", "# Edited\n");
  const pi = await scratch.start(PLAN);
  const reads = await pi.tries(
    ...["git merge-base main topic", "git -C packages/web log -3", "grep -rl TODO src | xargs wc -l 2>/dev/null"].map((
      each,
    ) => bash(each)),
  );
  assert.deepEqual(failures(reads), [false, false, false]);
  assert.match(reads[2].text, /1 src\/b\.js/);
  assert.equal(pi.dialogs.length, 0);

  const changes = await pi.tries(
    bash("git reset --hard main"),
    bash("git merge topic"),
    bash("grep -rl TODO src | xargs wc -l > count.txt"),
    bash("git diff"),
  );
  assert.deepEqual(failures(changes), [true, true, true, false]);
  assert.match(changes[0].text, /plan mode: `git reset --hard main` could lose commits.*Put the change in your plan/);
  assert.match(changes[2].text, /`> count.txt` would change count.txt/);
  assert.match(changes[3].text, /^🛑[^]*\+# Edited/);
  assert.deepEqual([scratch.read("README.md"), scratch.read("count.txt")], ["# Edited\n", undefined]);
  assert.equal(pi.dialogs.length, 1, "after the first refusal, further blocks ask nothing");
  const [after] = await pi.tries(bash("git status --short"));
  assert.doesNotMatch(after.text, /🛑/, "the stand-down ends when the user speaks");
});

onHosts("/mode why runs nothing, and a commit message is only text", {}, async (scratch) => {
  const pi = await scratch.start(["--agent-mode", "code"]);
  await pi.say("/mode why gh api repos/o/r/labels");
  await pi.sees(/Effect: read\. In code mode: allowed/);
  await pi.say("/mode why touch made && gh api repos/o/r/labels -X POST; gh api repos/o/r/labels -f name=x");
  await pi.sees(
    /Effect: destroy[^]*write +allow +touch made\n +destroy +block +gh api .* POST\n +destroy +block +gh api .*name=x/,
  );
  assert.equal(scratch.read("made"), undefined);
  const results = await pi.tries(
    bash('git -c user.name=T -c user.email=t@example.com commit --allow-empty -m "docs: warn about rm -rf"'),
    bash("rm -rf src"),
    bash("echo x > src/add.js"),
    write("src/new.js"),
    bash("ls"),
  );
  assert.deepEqual(failures(results), [false, true, true, false, false]);
  assert.doesNotMatch(results[4].text, /🛑/, "a working mode has no stand-down");
  assert.match(scratch.git("log", "-1"), /warn about rm -rf/);
  assert.equal(scratch.read("src/add.js"), BROKEN);
});

onHosts("unknown tools are blocked unless they are named or only read", {
  home: { ".pi/modes/config.yaml": "plan:\n  allow_tools: mcp__docs__*\n  on_block: deny\n" },
}, async (scratch) => {
  const pi = await scratch.start([...PLAN, "-e", scratch.write(join(scratch.base, "tools.mjs"), TOOLS)]);
  const results = await pi.tries(
    call("patch_lines", { path: "src/add.js" }),
    call("mcp__docs__search", {}),
    call("lookup", {}),
    call("powershell", {}),
    call("apply_patch", { path: "src/add.js" }),
  );
  assert.deepEqual(failures(results), [true, false, !scratch.host.isNew, true, true]);
  assert.match(results[0].text, /patch_lines is an unknown tool/);
  assert.equal(scratch.read("src/add.js"), BROKEN);
  await pi.say("/mode allow patch_lines");
  assert.deepEqual(failures(await pi.tries(call("patch_lines", { path: "src/add.js" }))), [false]);
  assert.equal(scratch.read("src/add.js"), "patched");
});

onHosts("codemode runs, and its inner calls pass the gate one dialog at a time", { hosts: [NEW] }, async (scratch) => {
  const pi = await scratch.start([...PLAN, "--tools", "read,write,bash,codemode"]);
  pi.answers.push(/Allow once/, /Block/);
  const code = `const writes = ["a", "b", "c"].map((name) => tools.write({ path: name + ".txt", content: name }));
    return (await Promise.allSettled(writes)).map(({ status }) => status).join();`;
  const results = await pi.tries(call("codemode", { code }));
  assert.match(results.at(-1).text, /fulfilled,rejected,rejected/);
  assert.deepEqual(["a.txt", "b.txt", "c.txt"].map((name) => scratch.read(name)), ["a", undefined, undefined]);
  assert.equal(pi.dialogs.length, 2);
});

onHosts("file tools are judged by the real path that the host would write", {}, async (scratch) => {
  symlinkSync("src/add.js", join(scratch.dir, "link.md"));
  symlinkSync("src/new.js", join(scratch.dir, "dangling.md"));
  symlinkSync(scratch.dir, join(scratch.base, "door"));
  const pi = await scratch.start(["--agent-mode", "arch"]);
  const allowed = [
    write("docs/NOTES.MD"),
    bash("mkdir -p docs/adr && echo hi > docs/adr/1.md"),
    bash(`echo hi > ${scratch.base}/log`),
  ];
  assert.deepEqual(failures(await pi.tries(...allowed)), [false, false, false]);
  const blocked = [
    ...[
      "link.md",
      "dangling.md",
      "src/add.js",
      "docs/../src/add.js",
      "~/notes.md",
      ".git/notes.md",
      ".pi/settings.json",
    ].map((path) => write(path)),
    write(scratch.host.isNew ? `file://${scratch.dir}/link%2Emd` : "@link.md"),
    ...[
      "echo x > link.md",
      `echo x > ${scratch.base}/door/src/add.js`,
      "cd src && tee add.js < /dev/null",
      "sed -i s/a/b/ *.md",
      `rm -rf ${scratch.base}/proj*`,
    ].map((each) => bash(each)),
  ];
  const before = scratch.fingerprint();
  assert.deepEqual(failures(await pi.tries(...blocked)), blocked.map(() => true));
  assert.deepEqual(scratch.fingerprint(), before);
  assert.equal(pi.dialogs.length, 0, "arch denies without asking");
});

onHosts("the agent cannot edit its way out of a guarded mode", {}, async (scratch) => {
  const pi = await scratch.start(["--agent-mode", "code"]);
  const paths = [
    "~/.pi/modes/config.yaml",
    "~/.pi/agent/settings.json",
    "~/.pi/agent/extensions/x.ts",
    ".pi/extensions/x.ts",
    ".pi/modes/config.yaml",
    ".git/hooks/pre-commit",
  ];
  const results = await pi.tries(
    ...paths.map((path) => write(path)),
    bash("cp README.md ~/.pi/agent/settings.json"),
    bash("mv ~/.pi ~/old"),
    bash("touch .git/x"),
  );
  for (const { text } of results) assert.match(text, /is protected/);
  assert.equal(pi.dialogs.length, 0);
  await pi.say(`/mode why touch "${ROOT}/modes/plan.md"`);
  await pi.sees(/plan\.md is protected/);
  await pi.say("/mode plan");
  await pi.send({ type: "bash", command: "touch mine" });
  assert.equal(scratch.read("mine"), "", "the user's own commands are not guarded");
});

onHosts("the dialog on a block: once, for the session, or a switch", {}, async (scratch) => {
  const pi = await scratch.start(PLAN);
  pi.answers.push(/Allow once/, /for this session/, /Block/);
  const results = await pi.tries(
    write("a.txt"),
    bash("git branch one"),
    bash("git branch two"),
    bash("git branch -D one"),
  );
  assert.deepEqual(failures(results), [false, false, false, true]);
  assert.deepEqual(pi.dialogs[1].options, [
    "Block",
    "Allow once",
    "Allow for this session: git branch …",
    "Always allow in this project: git branch …",
    "Block, and say what to do instead",
    "Switch to yolo mode",
  ]);
  assert.match(scratch.git("branch"), /one\n.*two/);

  pi.answers.push(/Switch/);
  assert.deepEqual(failures(await pi.tries(together(write("a.txt", "2"), write("b.txt", "2")))), [false, false]);
  assert.equal(pi.status, "BUILD MODE · yolo");

  await pi.say("/mode code");
  pi.answers.push(async () => (await pi.send({ type: "prompt", message: "/mode arch" }), "Allow once"));
  assert.deepEqual(
    failures(await pi.tries(bash("rm -r src"))),
    [true],
    "an answer is judged under the mode of its moment",
  );
});

onHosts("allow_commands and deny_commands match parsed commands, and deny wins", {
  home: {
    ".pi/modes/config.yaml":
      "plan:\n  on_block: deny\n  allow_commands: [touch, git tag]\n  deny_commands: [git tag, cat]\n",
  },
  files: { ".pi/modes/config.yaml": "deny_commands: git branch\nprotected_paths: [test/]\n" },
}, async (scratch) => {
  const pi = await scratch.start(PLAN);
  const results = await pi.tries(
    ...["touch a", "echo cat", "touch b && mkdir c", "git -C . tag v1", "ls | xargs /bin/cat"].map((each) =>
      bash(each)
    ),
  );
  assert.deepEqual(failures(results), [false, false, true, true, true]);
  await pi.say("/mode yolo");
  assert.deepEqual(
    failures(await pi.tries(bash("git branch x"), write("test/add.test.js"), bash("rm -r test"), bash("rm -r src"))),
    [true, true, true, false],
  );
});

onHosts(
  "with no UI a block asks nobody, and text does not widen the mode on the command line",
  {},
  async (scratch, model) => {
    model.plays(
      say("A plan."),
      write("a.txt"),
      say("No."),
      call("request_mode_switch", { mode: "yolo", reason: "x" }),
      write("a.txt"),
      say("No."),
    );
    const { code, stderr } = await scratch.run([...PLAN, "-p", "Think", "ok, go", "build it"]);
    assert.equal(code, 0);
    assert.match(stderr, /text cannot widen/);
    assert.match(model.text(), /Refused: there is no user/);
    for (
      const args of [[...PLAN, "-p", "/build now", "/mode allow touch", "/mode yolo", "Go on"], [
        "-p",
        "/mode pln",
        "Go on",
      ]]
    ) {
      model.plays(bash("touch a.txt"), say("No."));
      await scratch.run(args);
      assert.match(model.news(), /Blocked in (plan|ask) mode/);
    }
    assert.equal(scratch.read("a.txt"), undefined);
  },
);
