/** The whole road, and what it costs the cache. */
import assert from "node:assert/strict";
import { EVERY_HOST, ROOT } from "../support/machine.ts";
import { bash, call, checkpoint, edit, save, say, submit, tick, write } from "../support/model.ts";
import { BROKEN, FIXED, onHosts } from "../support/scratch.ts";
import { blocksOf } from "../support/wire.ts";

const APIS = ["openai-completions", "anthropic-messages"];

/** Anthropic's mark of where to cache moves with each request, and is no part of what is cached. */
function unmarked(request) {
  const messages = request.messages.map((message) => ({ ...message, content: blocksOf(message) }));
  return JSON.parse(
    JSON.stringify({ ...request, messages }, (key, value) => key === "cache_control" ? undefined : value),
  );
}

function assertCacheKept(model) {
  const requests = model.requests.map(unmarked);
  requests.slice(1).forEach((request, i) => {
    assert.deepEqual(request.system, requests[i].system, `the system prompt of request ${i + 1}`);
    assert.deepEqual(request.tools, requests[i].tools, `the tools of request ${i + 1}`);
    assert.deepEqual(
      request.messages.slice(0, requests[i].messages.length),
      requests[i].messages,
      `the start of request ${i + 1}`,
    );
  });
}

/** After a tool's result, Pi gives an extension no place for a notice but a message of its own. */
function assertNoticesJoin({ requests }) {
  const isSpoken = (message) => message?.role === "user" && blocksOf(message)[0].type !== "tool_result";
  for (const { messages } of requests) {
    assert.deepEqual(messages.filter((message, i) => isSpoken(message) && isSpoken(messages[i - 1])), []);
  }
}

for (const api of APIS) {
  onHosts(
    `promise 5, ${api}: through plan, build, arch, a loop and a restart, each request begins with the last`,
    { api, hosts: EVERY_HOST },
    async (scratch, model) => {
      const pi = await scratch.start();
      await pi.say("Hello", say("Hello."));
      await pi.say("plan: fix add", edit("src/add.js", "-", "+"), submit(), say("There it is."));
      assert.equal(pi.status, "PLAN MODE");
      assert.equal(scratch.read("src/add.js"), BROKEN);
      await pi.say("ok, go", write("README.md"), tick(2), say("Half done."));
      assert.equal(pi.status, "BUILD MODE · yolo");
      await pi.sees(/Build report/);
      await pi.say("/arch record it", write("docs/adr/0001.md"), bash("ls"), say("Recorded."));
      assert.equal(pi.status, "🏗️ arch mode");
      await pi.say("/arch-off");
      await pi.say(
        "/loop-run fix the tests",
        save(),
        checkpoint("done"),
        write("src/add.js", FIXED),
        checkpoint("done"),
      );
      await pi.sees(/Loop 1 done: the check passes/);
      await pi.say("/mode ask");
      await pi.say("What happened?", say("It works."));
      await pi.quit();
      const resumed = await scratch.start(["--continue"]);
      await resumed.say("And now?", call("read", { path: "README.md" }), say("Still."));
      assert.equal(model.requests.length, 17);
      assertCacheKept(model);
      assertNoticesJoin(model);
      assert.doesNotMatch(model.text(), /Build report|before any work/, "reports are for the user");
    },
  );
}

onHosts("notices are lazy: five switches cost one message, and a round trip none", {}, async (scratch, model) => {
  const pi = await scratch.start();
  const notices = () => model.text().match(/The mode is now \w+/g) ?? [];
  await pi.say("One", say("1"));
  assert.deepEqual(notices(), []);
  for (const mode of ["plan", "code", "arch", "orchestrator", "ask"]) await pi.say(`/mode ${mode}`);
  await pi.say("Two", say("2"));
  assert.deepEqual(notices(), ["The mode is now ask"]);
  for (const mode of ["yolo", "ask"]) await pi.say(`/mode ${mode}`);
  await pi.say("Three", say("3"));
  assert.deepEqual(notices(), ["The mode is now ask"]);
  await pi.say("/mode yolo");
  await pi.say("Four", say("4"));
  assert.deepEqual(notices(), ["The mode is now ask", "The mode is now yolo"]);
});

for (const api of APIS) {
  onHosts(
    `${api}: a switch between two tool calls governs the next call and the next request`,
    { api },
    async (scratch, model) => {
      const pi = await scratch.start();
      const switching = async () => (await pi.send({ type: "prompt", message: "/mode plan" }), write("b.txt"));
      const [first, second] = await pi.tries(write("a.txt"), switching);
      assert.deepEqual([first.failed, second.failed], [false, true]);
      assert.deepEqual([scratch.read("a.txt"), scratch.read("b.txt")], ["changed\n", undefined]);
      assert.match(model.news(), /The mode is now plan/);
      assert.equal(model.requests.length, 3);
      assertCacheKept(model);
    },
  );
}

onHosts("the package adds at most 2,150 characters to a request in yolo", {}, async (scratch, model) => {
  await scratch.run(["-p", "Hello"], { load: false });
  await scratch.run(["-e", ROOT, "-p", "Hello"], { load: false });
  const [bare, loaded] = model.requests.map((request) => JSON.stringify(request).length);
  assert.deepEqual(model.requests[1].tools.slice(-4).map((tool) => tool.function.name), [
    "plan",
    "loop_designer",
    "request_mode_switch",
    "questionnaire",
  ]);
  assert.ok(loaded - bare <= 2150, `${loaded - bare} characters`);
});
