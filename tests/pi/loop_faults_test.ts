/** Promise 4 in real Pi: stopping, runaway checks and crashes. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isRunning, OLD, sleep, until } from "../support/machine.ts";
import { bash, call, checkpoint, failure, hang, save, say, write } from "../support/model.ts";
import { FIXED, onHosts } from "../support/scratch.ts";

const newMark = () => `mark${crypto.randomUUID()}`;
/** A command that waits, and that `isRunning(mark)` finds only once it has begun. */
const waiting = (mark) => `node -e 'setTimeout(() => {}, 50000)' ${mark.slice(0, 4)}""${mark.slice(4)}`;

for (const [how, stop] of [["Esc", { type: "abort" }], ["/loop-stop", { type: "prompt", message: "/loop-stop" }]]) {
  onHosts(`${how} stops a loop in a reply, a tool call, a check or a retry, with no further request`, {
    settings: { retry: { baseDelayMs: 3000, provider: { maxRetries: 0 } } },
  }, async (scratch, model) => {
    const pi = await scratch.start();
    const mark = newMark();
    const inCheck = () => isRunning(mark);
    const moments = [
      [[save(), hang()], () => true],
      [[save(), bash(waiting(mark))], inCheck],
      [[save({ verification: [waiting(mark)] })], inCheck],
      [[save({ verification: [`test -f go && ${waiting(mark)}`] }), write("go"), checkpoint("continue")], inCheck],
      [[save(), failure(503, "overloaded")], () => pi.events.some(({ type }) => type === "auto_retry_start")],
    ];
    for (const [i, [replies, reached]] of moments.entries()) {
      const expected = model.requests.length + replies.length;
      await pi.type("/loop-run fix it", ...replies);
      await until(() => model.script.length === 0 && reached());
      await pi.send(stop);
      await pi.sees(new RegExp(`Loop ${i + 1} paused`));
      await pi.rest();
      await until(() => !isRunning(mark), undefined, 5000);
      await sleep(i === 4 ? 4000 : 200);
      assert.equal(model.requests.length, expected, `moment ${i}`);
    }
    await pi.say("Are you there?", say("Yes."));
    assert.match(model.news(), /No loop is running now/);
  });
}

onHosts(
  "a check that hangs, floods or leaves children is ended and reported",
  { needs: ["linux"] },
  async (scratch, model) => {
    const pi = await scratch.start();
    const mark = newMark();
    const memory = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pi.child.pid}/status`, "utf8"))[1]) / 1024;
    const before = memory();
    const verification = [
      waiting(mark),
      "yes | head -c 1000000000",
      `${waiting(mark)} & setsid ${waiting(mark)} & sleep 0.3`,
    ];
    await pi.say("/loop-run --check-timeout 6s --max 1 x", save({ verification }), checkpoint("done"));
    await pi.sees(/timed out after 6s[^]*ended after 64 MB of output[^]*passed; the processes that it left were ended/);
    assert.equal(isRunning(mark), false);
    assert.ok(model.news().length < 6000);
    // Up to 64 MB of output are kept, and as much again may await the collector.
    assert.ok(memory() - before < 200, `${memory() - before} MB more`);
  },
);

onHosts(
  "after kill -9 the loop is paused with all its checkpoints, and its check is gone",
  {},
  async (scratch, model) => {
    const pi = await scratch.start();
    const mark = newMark();
    const verification = [`if test -f go; then ${waiting(mark)}; fi; node --test`];
    await pi.type(
      "/loop-run fix it",
      save({ verification }),
      write("a"),
      checkpoint("continue", "First"),
      write("go"),
      checkpoint("continue", "Second", "Remove go"),
    );
    await until(() => isRunning(mark));
    Deno.kill(pi.child.pid, "SIGKILL");
    await until(() => !isRunning(mark), undefined, 5000);

    const resumed = await scratch.start(["--continue"]);
    await resumed.say("/loop-list");
    assert.match(resumed.editor, /Loop 1: paused \(the session was interrupted\)[^]*First[^]*Second/);
    assert.equal(model.requests.length, 5, "it does not resume by itself");
    await resumed.send({ type: "bash", command: "rm go" });
    await resumed.say("/loop-start", write("src/add.js", FIXED), checkpoint("done"));
    await resumed.sees(/Loop 1 done/);
    assert.match(model.news(5), /iteration 3 of 7: Remove go/);
  },
);

onHosts("two sessions in one folder keep their loops apart", {}, async (scratch, model) => {
  const [one, two] = await Promise.all([scratch.start(), scratch.start()]);
  await one.type("/loop-run first", save({ objective: "First" }), hang());
  await until(() => model.script.length === 0);
  await two.say("/loop-stop");
  await two.sees(/No loop is running/);
  await two.say("/loop-run second", save({ objective: "Second" }), write("src/add.js", FIXED), checkpoint("done"));
  await two.sees(/Loop 1 done/);
  assert.match(one.widget("loop"), /Loop 1 · iteration 1\/5 · working · First\n {2}✗ node --test \(exit 1\)/);
  await one.send({ type: "new_session" });
  await one.say("/loop-list");
  await one.sees(/There is no loop yet/);
});

onHosts("a switch with a task stops the loop, and then sends the task", {}, async (scratch, model) => {
  const pi = await scratch.start();
  for (const [i, text] of ["/plan rethink it", "plan: rethink it"].entries()) {
    const mark = newMark();
    await pi.say("/build");
    await pi.type("/loop-run fix it", save(), bash(waiting(mark)));
    await until(() => isRunning(mark));
    await pi.say(text, say("Rethinking."));
    await pi.sees(new RegExp(`Loop ${i + 1} paused: the mode was switched to plan`));
    assert.match(model.news(), /rethink it[^]*The mode is now plan/);
  }
});

onHosts("a dialog left open does not hold up a stop", {}, async (scratch) => {
  const pi = await scratch.start(["--agent-mode", "code"]);
  pi.answers.push(() => new Promise(() => {}));
  await pi.say("/mode");
  for (const [i, asking] of [bash("rm -r src"), call("request_mode_switch", { mode: "yolo", reason: "x" })].entries()) {
    await pi.say("/loop-run --for 8s x", save({ verification: ["false"] }), asking);
    await pi.sees(new RegExp(`Loop ${i + 1} paused: the time limit`));
  }
  assert.equal(pi.dialogs.length, 1);
});

const TREE = `export default (pi) => pi.registerCommand("back", {
  handler: (_, ctx) => ctx.navigateTree(ctx.sessionManager.getBranch().find(({ message }) => message?.role === "assistant").id),
});`;

onHosts("a move in the tree during a check ends the loop and its run", {
  hosts: [OLD],
  home: { ".pi/agent/extensions/tree.js": TREE },
}, async (scratch) => {
  const pi = await scratch.start();
  const mark = newMark();
  await pi.say("Hello", say("Hello."));
  await pi.type(
    "/loop-run x",
    save({ verification: [`test -f go && ${waiting(mark)}`] }),
    write("go"),
    checkpoint("continue"),
  );
  await until(() => isRunning(mark));
  await pi.say("/back");
  await until(() => !isRunning(mark), undefined, 5000);
  await pi.say("Still there?", say("Yes."));
});
