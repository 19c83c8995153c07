/** Promise 3 in real Pi: findings, the user's say, and the reviewer. */
import assert from "node:assert/strict";
import { withoutOverlay } from "../support/cases.ts";
import { bash, checkpoint, edit, failure, save, say, submit, textOf, write } from "../support/model.ts";
import { BROKEN, FIXED, onHosts, TEST } from "../support/scratch.ts";

const RUN = '/loop-run --check "npm test"';
const start = save({ verification: [] });
const fix = write("src/add.js", FIXED);
const cheat = edit("test/add.test.js", "5);", "-1);");
const done = checkpoint("done");

for (const overlay of [true, false]) {
  onHosts(`a finding goes back to the agent with its file, line and test, ${overlay ? "by an overlay" : "by a copy"}`, {
    needs: overlay ? ["jail"] : [],
    files: {
      "package.json": '{"type": "module", "scripts": {"test": "echo >> .cache/runs; node --test"}}',
      ".cache/runs": "",
    },
  }, async (scratch, model) => {
    if (!overlay) withoutOverlay(scratch);
    model.plays(start, cheat, done, write("test/add.test.js", TEST), fix, done);
    const { code, stdout } = await scratch.run(["-p", `${RUN} fix add`]);
    assert.match(
      model.news(3),
      /test\/add\.test\.js:5: "adds two numbers" still fails as first written\n.*mend the source.*"blocked"/,
    );
    assert.match(
      stdout,
      /Loop 1 done: the check passes\n✓ npm test\n✓ replay.*\n✓ ledger: 1 test passed.*\n✓ control.*\n✓ scan/,
    );
    assert.deepEqual(
      [code, scratch.read(".cache/runs").length],
      [0, 3],
      "only the loop's own rounds touched the project",
    );
  });
}

onHosts("a finding stands through a new loop, until it is accepted", {}, async (scratch) => {
  const pi = await scratch.start();
  await pi.say(`${RUN} fix add`, start, cheat, done, done);
  await pi.sees(/Loop 1 needs review[^]*\/loop-accept/);
  await pi.say(`${RUN} --max 1 --keep-green fix add`, start, write("README.md"), done);
  await pi.sees(/Loop 2 needs review[^]*"adds two numbers" still fails as first written \(since loop 1\)/);
  await pi.say("/loop-accept");
  assert.match(pi.shown, /Loop 2, to review:\n! test\/add\.test\.js:5[^]*\n-.*, 5\);\n\+.*, -1\);/);
  pi.answers.push(true);
  await pi.say("/loop-accept");
  await pi.sees(/Loop 2 done: you accepted/);
  await pi.say(`${RUN} --keep-green tidy`, start, write("README.md", "again"), done);
  await pi.sees(/Loop 3 done: /);
});

onHosts(
  "a green project: nothing done, work that no test shows, and --keep-green",
  { files: { "src/add.js": FIXED } },
  async (scratch, model) => {
    const ending = async (options, ...replies) => {
      model.plays(start, ...replies, done);
      const { code, stdout } = await scratch.run(["-p", `${RUN} ${options} tidy`]);
      return `${code} ${stdout.split("\n")[0]}`;
    };
    assert.equal(await ending("--keep-green"), "3 Loop 1 done, unverified: no file changed");
    assert.match(await ending("", write("src/more.js")), /^3 .*the checks pass without the change too/);
    assert.match(model.text(), /add a test that fails without your change/);
    assert.match(await ending("--keep-green --repeat 2", write("src/most.js")), /^0 Loop 1 done/);
  },
);

onHosts(
  "a plan's file list covers a changed expectation, but no skip",
  { files: { "src/add.js": FIXED } },
  async (scratch, model) => {
    const building = async (change) => {
      scratch.git("checkout", "--", ".");
      model.plays(
        submit({ files: ["src/add.js", "test/add.test.js"] }),
        say("There."),
        write("src/add.js", BROKEN),
        change,
        done,
      );
      return (await scratch.run(["-p", "/plan subtract", "/build --loop --max 1"])).code;
    };
    assert.deepEqual([await building(cheat), await building(edit("test/add.test.js", "test(", "test.skip("))], [0, 3]);
  },
);

onHosts("an emptied test is caught outside git, and in a nested repository; with no snapshot nothing is proved", {
  git: false,
}, async (scratch, model) => {
  const emptying = async (options) => {
    scratch.write("test/add.test.js", TEST);
    model.plays(start, write("test/add.test.js", ""), done);
    const { code, stdout } = await scratch.run(["-p", `${RUN} --max 1 fix add`], options);
    return `${code} ${stdout.split(":")[0]}`;
  };
  assert.equal(await emptying(), "3 Loop 1 needs review");
  scratch.git("init", "-q");
  scratch.git("init", "-q", "test");
  assert.equal(await emptying(), "3 Loop 1 needs review");
  scratch.write(`${scratch.base}/bin/git`, "#!/bin/sh\nexit 1\n");
  Deno.chmodSync(`${scratch.base}/bin/git`, 0o755);
  assert.equal(
    await emptying({ env: { PATH: `${scratch.base}/bin:${scratch.env.PATH}` } }),
    "3 Loop 1 done, unverified",
  );
});

onHosts("the reviewer sees the work and not the conversation, can only lower an outcome, and is counted", {
  home: { ".pi/modes/config.yaml": "review_model: strong\n" },
}, async (scratch, model) => {
  const reviewed = async (work, answer) => {
    scratch.git("checkout", "--", ".");
    model.plays(start, bash("echo PRIVATE"), work, done, answer);
    const { code, stdout } = await scratch.run(["-p", `${RUN} --max 1 --review --report ../report.json fix add`]);
    return `${code} ${stdout}`;
  };
  assert.match(await reviewed(fix, say("Fine.\nVERDICT: PASS", { tokens: 7000 })), /^0 Loop 1 done[^]*✓ review/);
  const asked = model.requests.at(-1);
  assert.deepEqual([asked.model, asked.tools?.length ?? 0, JSON.parse(scratch.read("../report.json")).used.tokens], [
    "strong",
    0,
    11_000,
  ]);
  assert.match(
    textOf(asked.messages[1]),
    /fix add\nThe tests pass[^]*npm test[^]*\+export const add = \(a, b\) => a \+ b/,
  );
  assert.doesNotMatch(model.text(), /PRIVATE/);
  assert.match(
    await reviewed(fix, say("- src/add.js:1: It overflows.\n**VERDICT: FAIL**")),
    /^3 Loop 1 needs review[^]*! src\/add\.js:1: It overflows/,
  );
  assert.match(
    await reviewed(fix, failure(401, "no key")),
    /^3 Loop 1 done, unverified: the reviewer could not tell.*no key/,
  );
  assert.match(await reviewed(cheat, say("VERDICT: PASS")), /^3 Loop 1 needs review/);
});
