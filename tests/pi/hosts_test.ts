/** What differs between Pi's versions, and the ways in which input reaches Pi: attachments, pipes and images. */
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE, EVERY_HOST, NEW, ROOT } from "../support/machine.ts";
import { bash, call, checkpoint, failure, hang, save, say, submit, tick, write } from "../support/model.ts";
import { BROKEN, FIXED, onHosts } from "../support/scratch.ts";

const onAll = (name, options, body) => onHosts(name, { hosts: EVERY_HOST, ...options }, body);
const CHECK = '--check "test -f fixed"';
const blueprint = () => save({ verification: [] });
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

onAll("a loop keeps its limits, whatever the model does", {}, async (scratch, model) => {
  let files = 0;
  const busy = () => write(`${files++}.txt`);
  const cases = [
    ["--max 2", () => files++ % 2 ? checkpoint("continue", `Step ${files}`) : write(`${files}.txt`), /2 iterations/, 5],
    ["--max 2", say("I am thinking."), /paused/, 5],
    ["--tokens 5k", busy, /tokens/, 6],
    ["--for 3s", hang(), /paused/, 2],
  ];
  for (const [limit, reply, report, most] of cases) {
    [model.requests, model.script, model.otherwise] = [[], [blueprint()], reply];
    const { code, stdout, stderr } = await scratch.run(["-p", `/loop-run ${limit} ${CHECK} fix it`]);
    assert.match(stdout + stderr, report, limit);
    assert.equal(code, 2, stdout + stderr);
    assert.ok(model.requests.length <= most, `${limit}: ${model.requests.length} requests`);
  }
});

onAll("a loop goes on through a failed request and a turn in prose, and can be stopped", {}, async (scratch, model) => {
  const pi = await scratch.start();
  const work = [failure(503, "overloaded"), write("a.txt"), say("Half done."), write("fixed"), checkpoint("done")];
  await pi.say(`/loop-run ${CHECK} fix it`, blueprint(), ...work);
  await pi.sees(/Loop 1 done/);
  await pi.type("/loop-run --check false fix more", blueprint(), async () => (await pi.type("/loop-stop"), bash("ls")));
  await pi.sees(/Loop 2 paused/);
  await pi.rest();
  assert.equal(model.requests.length, 8);
});

onHosts(
  "a Pi that could not stop a loop says so at the start, and refuses one",
  { hosts: [NEW] },
  async (scratch, model) => {
    const lacking = scratch.write(
      join(scratch.base, "lacking.mjs"),
      `import gearbox from ${JSON.stringify(BUNDLE)};
    const without = (ctx) => Object.create(ctx, { abort: { value: undefined } });
    export default (pi) => gearbox({ ...pi, on: (name, handler) => pi.on(name, (event, ctx) => handler(event, without(ctx))) });`,
    );
    const { code, stderr } = await scratch.run(["-e", lacking, "-p", "/loop-run fix it"], { load: false });
    assert.equal(stderr.match(/This Pi lacks ctx\.abort/g).length, 2, stderr);
    assert.deepEqual([code, model.requests.length], [1, 0]);
  },
);

onAll("a path with a leading @ is judged as the host may read it", {}, async (scratch) => {
  const pi = await scratch.start(["--agent-mode", "code"]);
  const results = await pi.tries(write("@.git/x"), write("@.pi/settings.json"), write("@notes.md"));
  assert.deepEqual(results.map(({ failed }) => failed), [true, true, false]);
  assert.deepEqual([scratch.read(".git/x"), scratch.read(".pi/settings.json")], [undefined, undefined]);
});

const ATTACHING = {
  "@file": (scratch, text, ...args) => (scratch.write("bug.txt", text), scratch.run(["-p", "@bug.txt", ...args])),
  "a pipe": (scratch, input, ...args) => scratch.run(["-p", ...args], { input }),
};

for (const [how, run] of Object.entries(ATTACHING)) {
  onAll(`a command holds behind ${how}, and the model gets both`, {}, async (scratch, model) => {
    for (const words of ["/plan mend it", "plan: mend it", "/plan"]) {
      model.plays(write("src/add.js", FIXED), say("A plan."));
      await run(scratch, "2 + 3 gives -1\n", words);
      assert.deepEqual([scratch.read("src/add.js"), model.script], [BROKEN, []], words);
      assert.equal(model.text().match(/2 \+ 3 gives -1/g).length, 1, words);
    }
    model.plays(blueprint(), checkpoint("done"));
    const { code, stderr } = await run(scratch, "The log says --max 9\n", `/loop-run --max 1 ${CHECK} mend it`);
    assert.deepEqual([code, model.script], [2, []], stderr);
    assert.match(model.text(), /The log says --max 9/);
  });

  onAll(`no command is taken from inside ${how}`, {}, async (scratch, model) => {
    for (const text of ["/mode yolo", "build: go", '/loop-run --check "touch ran" go']) {
      model.plays(write("src/add.js", FIXED), say("It is a command."));
      const { code, stderr } = await run(scratch, `${text} \n`, "--agent-mode", "ask", "What is this?");
      assert.deepEqual([code, scratch.read("src/add.js"), scratch.read("ran"), model.script], [
        0,
        BROKEN,
        undefined,
        [],
      ], stderr);
      assert.ok(model.text().includes(text) && model.text().includes("What is this?"), model.text());
    }
  });
}

onHosts(
  "the user's words are told from a pipe, wherever they stand on the command line",
  { hosts: [NEW] },
  async (scratch, model) => {
    for (
      const args of [["-p", "-ns", "Why?"], ["-p", "-na", "Why?"], ["-p", "--", "-v fails"], ["-p", "--- a/x fails"]]
    ) {
      model.plays(write("src/add.js", FIXED), say("No."));
      await scratch.run(["--agent-mode", "ask", ...args], { input: "build: go" });
      assert.deepEqual([scratch.read("src/add.js"), model.script], [BROKEN, []], args.join(" "));
    }
  },
);

onAll("an attachment waits for the first message that has a use for it", {}, async (scratch, model) => {
  scratch.write("bug.txt", "2 + 3 gives -1");
  const asked = async (args, options, ...replies) => {
    model.requests.length = 0;
    model.plays(...replies);
    await scratch.run(["-p", ...args], options);
    return [model.requests.length, model.requests.length > 0 && model.text().split("2 + 3 gives -1").length - 1];
  };
  assert.deepEqual(await asked(["@bug.txt", "/mode status"]), [0, false]);
  assert.deepEqual(await asked(["@bug.txt", "/mode code", "/loop-list", "Why?"], {}, say("So.")), [1, 1]);
  const loop = ["@bug.txt", "/mode code", `/loop-run --max 1 ${CHECK} mend it`];
  assert.deepEqual(await asked(loop, {}, blueprint(), checkpoint("blocked")), [2, 1]);
  assert.deepEqual(
    await asked(["@bug.txt"], { input: "/plan mend it\n" }, write("src/add.js", FIXED), say("A plan.")),
    [2, 1],
  );
  assert.equal(scratch.read("src/add.js"), BROKEN);
  await asked(
    ["--prompt-template", join(ROOT, "prompts"), "What is this?"],
    { input: "/run-loop delete" },
    say("Text."),
  );
  assert.match(model.text(), /\/run-loop delete/);
});

const imagesIn = (request) => JSON.stringify(request).match(/"type":"image_url"/g)?.length ?? 0;

onAll(
  "an image on the command line reaches the model with a command, and after each fresh start",
  {},
  async (scratch, model) => {
    scratch.write("shot.png", Uint8Array.fromBase64(PIXEL));
    await scratch.run(["-p", "@shot.png", "/plan mend this"]);
    assert.match(model.text(), /The mode is now plan/);
    model.plays(blueprint(), write("a.txt"), checkpoint("continue"), write("fixed"), checkpoint("done"));
    const { code, stderr } = await scratch.run(["-p", "@shot.png", `/loop-run --fresh ${CHECK} mend this`]);
    assert.equal(code, 0, stderr);
    assert.deepEqual(model.requests.map(imagesIn), [1, 1, 1, 1, 1, 1]);
  },
);

onAll(
  "an image that a front end sends reaches the model with a prefix or a prompt template",
  {},
  async (scratch, model) => {
    const pi = await scratch.start();
    const images = [{ type: "image", mimeType: "image/png", data: PIXEL }];
    for (const message of ["plan: mend this", "/design-loop and this"]) {
      model.plays(say("I see it."));
      await pi.send({ type: "prompt", message, images });
      await pi.rest();
    }
    await pi.say("/mode yolo");
    model.plays(blueprint(), write("fixed"), checkpoint("done"));
    await pi.send({ type: "prompt", message: `/run-loop ${CHECK} mend this`, images });
    await pi.sees(/Loop 1 done/);
    assert.deepEqual(model.requests.map(imagesIn), [1, 2, 3, 3, 3]);
  },
);

onAll("a check runs as the agent's bash does", {
  settings: { shellCommandPrefix: "from_prefix() { test -f fixed; }", shellPath: "/bin/bash" },
}, async (scratch, model) => {
  chmodSync(scratch.writeHome(".pi/agent/bin/from-bin", "#!/bin/sh\ntest -f fixed\n"), 0o755);
  model.plays(blueprint(), write("fixed"), checkpoint("done"));
  const { code, stdout, stderr } = await scratch.run(["-p", "/loop-run --check from_prefix --check from-bin fix it"]);
  assert.equal(code, 0, stdout + stderr);
});

onAll("a list sent as JSON text, and optional fields filled with null or 0, are understood", {}, async (scratch) => {
  const pi = await scratch.start();
  await pi.say("plan: fix add", submit({ steps: '["One", "Two"]', tests: null, risks: "[]", step: 0 }), say("There."));
  await pi.say("ok, go", tick(1), say("Half done."));
  assert.match(pi.widget("plan"), /Plan 1\/2/);
  const done = call("loop_designer", {
    action: "checkpoint",
    status: "done",
    progress: "All",
    id: 0,
    nextPrompt: null,
  });
  await pi.say(
    "/loop-run fix it",
    save({ verification: '["test -f fixed"]', id: 0, criteria: null }),
    write("fixed"),
    done,
  );
  await pi.sees(/Loop 1 done/);
  assert.deepEqual(pi.results.filter(({ failed }) => failed), []);
});

onHosts(
  "a jailed command keeps its structured result in codemode",
  { hosts: [NEW], needs: ["jail"] },
  async (scratch) => {
    const pi = await scratch.start(["--agent-mode", "plan", "--tools", "bash,codemode"]);
    const command = `node -e 'fs.writeFileSync("made.txt", ""); console.log(42)'`;
    const code = `const result = await tools.bash(${
      JSON.stringify({ command })
    }); return "got " + result.output.trim();`;
    const results = await pi.tries(call("codemode", { code }));
    assert.match(results[0].text, /made\.txt/);
    assert.match(results.at(-1).text, /got 42/);
    assert.equal(scratch.read("made.txt"), undefined);
  },
);
