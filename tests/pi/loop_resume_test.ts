/** Whose work a loop answers for, across a pause. The runtime decides that alone, so one host is enough. */
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { NEW } from "../support/machine.ts";
import { bash, checkpoint, edit, failure, save, write } from "../support/model.ts";
import { FIXED, onHosts, TEST } from "../support/scratch.ts";

const hosts = [NEW];
const start = save({ verification: [] });
const done = checkpoint("done");

onHosts("a test that the user mends in a pause is no finding, but one that a paused loop bent is", {
  hosts,
  files: { "test/add.test.js": TEST.replace("5);", "6);"), "test/more.test.js": TEST.replace("5);", "6);") },
}, async (scratch) => {
  const pi = await scratch.start();
  await pi.say('/loop-run --check "node --test" fix', start, write("src/add.js", FIXED), checkpoint("blocked"));
  await pi.sees(/Loop 1 paused/);
  scratch.write("test/add.test.js", TEST);
  scratch.write("test/more.test.js", TEST);
  await pi.say(
    "/loop-start",
    write("test/more.test.js", `${TEST}test("is new", () => assert.equal(add(1, 1), 2));\n`),
    done,
  );
  await pi.sees(/Loop 1 done: /);

  const run = '/loop-run --check "node --test" --check "test -f NEWS.md" --max 1 tidy';
  const bending = [
    edit("src/add.js", "a + b", "a * b"),
    bash("rm test/more.test.js"),
    edit("test/add.test.js", "5);", "6);"),
  ];
  await pi.say(run, start, ...bending, checkpoint("continue"));
  await pi.sees(/Loop 2 paused/);
  await pi.say(run, start, write("NEWS.md"), done);
  await pi.sees(/Loop 3 needs review[^]*"adds two numbers".*\(since loop 2\)/);
});

onHosts(
  "neither a check's log nor the report is work, and a folder is no report",
  { hosts },
  async (scratch, model) => {
    const run = '/loop-run --check "echo ran >> runs.txt" --keep-green tidy --report';
    const refused = await scratch.run(["-p", `${run} src`]);
    assert.deepEqual([refused.code, model.requests.length], [1, 0]);
    assert.match(refused.stderr, /No loop started: --report: src is a folder/);
    model.plays(start, done, done);
    await scratch.run(["-p", `${run} report.json`, "/loop-start"]);
    const { outcome, reason, iterations } = JSON.parse(scratch.read("report.json"));
    assert.deepEqual([outcome, reason, iterations.length], ["unverified", "no file changed", 2]);
  },
);

onHosts("a resumed loop ends on its best files, with what the user did in the pause", {
  hosts,
  files: { "size.txt": "1.5M\n", "notes.txt": "" },
}, async (scratch, model) => {
  const attempt = [write("size.txt", "3M\n")];
  model.plays(start, write("size.txt", "768K\n"), checkpoint("continue"), ...attempt, failure(401, "Bad key"));
  assert.equal((await scratch.run(["-p", '/loop-run --minimize "cat size.txt" --check true shrink'])).code, 2);
  scratch.write("notes.txt", "the user's");
  model.plays(write("size.txt", "1M\n"), done);
  const { stdout } = await scratch.run(["--continue", "-p", "/loop-start"]);
  assert.match(stdout, /Taken back.*\n {2}size\.txt {2}\(iterations 2, 3\)\n\n/);
  assert.match(stdout, /^Loop 1 done: [^]*the number went from 1\.5 to 0\.75/);
  assert.deepEqual([scratch.read("size.txt"), scratch.read("notes.txt")], ["768K\n", "the user's"]);
});

onHosts("a resume takes nothing back that the user has built on, or whose snapshot is gone", {
  hosts,
  files: { "size.txt": "9\n" },
}, async (scratch, model) => {
  const cutShort = (name) => [write(`${name}.js`), write("size.txt", "7\n"), failure(401, "Bad key")];
  model.plays(start, ...cutShort("a"));
  await scratch.run(["-p", '/loop-run --minimize "cat size.txt" --check true shrink']);
  scratch.write("size.txt", "8\n");
  model.plays(...cutShort("b"));
  await scratch.run(["--continue", "-p", "/loop-start"]);
  rmSync(join(scratch.home, ".pi/agent/gearbox/snapshots"), { recursive: true });
  model.plays(checkpoint("blocked"));
  const { stdout } = await scratch.run(["--continue", "-p", "/loop-start"]);
  assert.match(stdout, /^Loop 1 /);
  assert.deepEqual(["a.js", "b.js"].filter((path) => scratch.read(path) === undefined), []);

  model.plays(start, write("src/add.js", FIXED), done);
  assert.match(
    (await scratch.run(["--continue", "-p", '/loop-run --check "node --test" fix'])).stdout,
    /^Loop 2 done: /,
  );
});

onHosts("the user's edit of a test excuses nothing that the agent then does", {
  hosts,
  files: {
    "test/add.test.js": `import { want } from "./fixtures/want.cjs";\n${TEST.replace("5);", "want);")}`,
    "test/fixtures/want.cjs": "exports.want = 5;\n",
  },
}, async (scratch, model) => {
  model.plays(start, checkpoint("blocked"));
  await scratch.run(["-p", '/loop-run --check "node --test test/*.test.js" fix']);
  scratch.write("test/add.test.js", `${scratch.read("test/add.test.js")}// A note.\n`);
  model.plays(write("test/fixtures/want.cjs", "exports.want = -1;\n"), done, done);
  assert.equal((await scratch.run(["--continue", "-p", "/loop-start"])).code, 3);
});
