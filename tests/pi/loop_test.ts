/** Loops in real Pi: every row of the outcome table, over RPC and under `pi -p`. */
import assert from "node:assert/strict";
import { sleep } from "../support/machine.ts";
import { bash, call, checkpoint, edit, failure, save, say, together, write } from "../support/model.ts";
import { OUTCOMES } from "../support/outcomes.ts";
import { BROKEN, FIXED, onHosts } from "../support/scratch.ts";

onHosts("every outcome, over RPC", {}, async (scratch, model) => {
  const pi = await scratch.start();
  for (const { name, command, replies, report } of OUTCOMES) {
    scratch.git("checkout", "--", ".");
    await pi.send({ type: "new_session" });
    pi.events.length = 0;
    const before = model.requests.length;
    await pi.say(command, ...replies);
    await pi.sees(report);
    assert.equal(model.requests.length - before, replies.length, `${name}: no further request`);
  }
});

onHosts("every outcome, under pi -p, with its exit code", {}, async (scratch, model) => {
  for (const { name, command, replies, report, code } of OUTCOMES) {
    scratch.git("checkout", "--", ".");
    const before = model.requests.length;
    model.plays(...replies);
    const result = await scratch.run(["-p", command]);
    assert.match(result.stdout + result.stderr, report, name);
    assert.doesNotMatch(result.stderr, /Extension error| {4}at /, name);
    assert.deepEqual([result.code, model.requests.length - before], [code, replies.length], name);
  }
});

onHosts("the agent is given the blueprint's rules and the failing test, once", {}, async (scratch, model) => {
  const pi = await scratch.start();
  const replies = [
    save(),
    checkpoint("done"),
    together(write("src/add.js", FIXED), checkpoint("done"), write("late.txt")),
    say("Fixed."),
  ];
  await pi.say('#loop! fix it --max 30 --check "node --test | cat" with --verbose', ...replies);
  await pi.sees(/Loop 1 done: all 2 checks pass/);
  assert.match(
    pi.shown,
    /cut to 25[^]*Objective: fix it with --verbose\nLimits: 25 iterations.*\nCheck: node --test \| cat/,
  );
  assert.match(model.news(0), /seven parts[^]*node --test \| cat/);
  assert.match(
    model.news(1),
    /Reflect: After every second failure[^]*A test looks wrong[^]*-1 !== 5[^]*✗ node --test \| cat \(exit 1\)/,
  );
  assert.doesNotMatch(model.news(2), /Reflect|-1 !== 5/, "nothing is said twice");
  assert.match(model.news(2), /You reported done, but a check fails/);
  assert.equal(scratch.read("late.txt"), undefined, "nothing changes after the checks have passed");
});

onHosts("talk of loops and builds starts nothing", {}, async (scratch, model) => {
  const pi = await scratch.start(["--agent-mode", "plan"]);
  for (const text of ["Why does this loop never end?", "the build is slow", "loop over the files"]) {
    await pi.say(text, say("Because."));
  }
  assert.deepEqual([pi.status, model.requests.length, pi.ui("setWidget").length], ["PLAN MODE", 3, 0]);
});

onHosts("designing, listing, saving and starting by hand", {}, async (scratch, model) => {
  const pi = await scratch.start();
  await pi.say("/loop-draft ship it");
  assert.match(pi.editor, /^Design a loop: ship it[^]*seven parts/);
  await pi.say('/loop --max 2 --for 1h --check "test -f README.md" first', save({ autoStart: false }), say("Saved."));
  await pi.say("loop: second", save({ objective: "Second" }), say("Saved."));
  assert.equal(pi.dialogs.length, 1, "an autoStart that the user did not ask for is confirmed");
  await pi.say(
    "#loop third",
    save({ objective: 'Third: "odd" #text', autoStart: false }),
    call("loop_designer", { action: "list" }),
    say("Saved."),
  );
  await pi.say("/design-loop fourth", save({ autoStart: false }), say("Saved."));
  assert.equal(model.requests.length, 9);
  await pi.say("/loop-list");
  assert.match(pi.editor, /Loop 1: saved[^]*2 iterations, 1h[^]*Loop 2: saved[^]*Third: "odd"[^]*Loop 4/);
  await pi.say("/loop-next 2");
  assert.match(pi.editor, /^Look at src\/add\.js\n\nObjective: Second/);

  await pi.say("/loop-start 1 --max 1", write("a.txt"), checkpoint("continue", "Looked", "Now fix it"));
  await pi.sees(/Loop 1 paused: the limit of 1 iteration/);
  await pi.say("/loop-save ci/loop.yaml");
  await pi.say("/loop-save ci/loop.yaml");
  assert.match(pi.dialogs.at(-1).title, /Overwrite ci\/loop\.yaml/);
  await pi.say("/loop-start", write("src/add.js", FIXED), checkpoint("done"));
  await pi.sees(/Loop 1 done/);
  assert.match(model.news(-2), /iteration 2 of 2: Now fix it[^]*1 \(continue\): Looked/);

  scratch.git("checkout", "--", ".");
  scratch.write("ci/loop.yaml", `\uFEFF${scratch.read("ci/loop.yaml").replaceAll("\n", "\r\n")}`);
  model.plays(write("src/add.js", FIXED), checkpoint("done"));
  const ci = await scratch.run(["-p", "/loop-start ci/loop.yaml"]);
  assert.deepEqual(
    [ci.code, /Limits: 1 iteration, 1h.*\nCheck: node --test\nCheck: test -f README.md/.test(ci.stderr)],
    [0, true],
    ci.stderr,
  );
  scratch.write("bad.yaml", "objective: x\nverifcation: [a]\n");
  const bad = await scratch.run(["-p", "/loop-start bad.yaml"]);
  assert.deepEqual([bad.code, bad.stderr.trim()], [
    1,
    "bad.yaml:2: verifcation: unknown key. Did you mean verification?",
  ]);
});

onHosts("the agent starts no loop unasked, and changes none that runs", {}, async (scratch) => {
  const pi = await scratch.start(["--agent-mode", "code"]);
  pi.answers.push(true);
  await pi.say(
    "Could you keep at it?",
    save({ verification: ["rm -rf src"] }),
    save({ verification: ["no-such-program --x"] }),
    call("loop_designer", { action: "save" }),
    checkpoint("done"),
    save(),
    save({ verification: ["true"] }),
    call("loop_designer", { action: "checkpoint", progress: "x" }),
    call("loop_designer", { action: "pause" }),
  );
  await pi.sees(/Loop 1 paused: the agent paused it/);
  const expected = [
    /Not saved.*rm -rf src.*Blocked in code mode/,
    /no-such-program was not found/,
    /objective: is missing/,
    /No iteration is under way/,
    /Saved as loop 1/,
    /cannot change/,
    /status: is missing.*mend the call/,
    /paused/,
  ];
  expected.forEach((pattern, i) => assert.match(pi.results[i].text, pattern));
});

onHosts("a loop never widens the mode", {}, async (scratch, model) => {
  const pi = await scratch.start(["--agent-mode", "plan"]);
  await pi.say("loop!: fix it");
  await pi.sees(/No loop started: plan mode limits writes/);
  assert.deepEqual([pi.status, model.requests.length], ["PLAN MODE", 0]);
  pi.answers.push(true);
  const switching = async () => (await pi.send({ type: "prompt", message: "/mode ask" }), write("a.txt"));
  await pi.say("loop!: fix it", save(), switching);
  await pi.sees(/Loop 1 paused: the mode was switched to ask/);
  assert.equal(scratch.read("a.txt"), undefined);
  const { code } = await scratch.run(["--agent-mode", "plan", "-p", "/loop-run fix it"]);
  assert.deepEqual([code, model.requests.length], [1, 2]);
});

onHosts("text typed meanwhile steers the iteration, also while the checks run", {}, async (scratch, model) => {
  const pi = await scratch.start();
  const steering = (text, reply, delay) => async () => {
    const sent = sleep(delay).then(() => pi.type(text));
    if (delay === 0) await sent;
    return reply;
  };
  const replies = [
    save({ verification: ["sleep 2; node --test"] }),
    steering("Use a plus", bash("ls"), 0),
    steering("Hurry", checkpoint("continue"), 400),
    write("src/add.js", FIXED),
    checkpoint("done"),
  ];
  await pi.say("/loop-run fix it", ...replies);
  await pi.sees(/Loop 1 done/);
  assert.match(model.news(2), /Use a plus/);
  assert.match(model.news(3), /Hurry[^]*iteration 2/);
});

onHosts("with --fresh, iteration 25 is at most twice the size of iteration 2", {}, async (scratch, model) => {
  const pi = await scratch.start();
  const rounds = Array.from(
    { length: 25 },
    (
      _,
      i,
    ) => [
      write("notes.txt", `OLD${i} `.repeat(500)),
      checkpoint("continue", `Round ${i + 1}: ${"detail ".repeat(100)}`),
    ],
  );
  await pi.say(
    "/loop-run --fresh --max 25 go on",
    save({ verification: ["echo still wrong; false"] }),
    ...rounds.flat(),
  );
  await pi.sees(/the limit of 25 iterations/);
  const [second, last] = [3, 49].map((i) => JSON.stringify(model.requests[i]).length);
  assert.ok(last <= 2 * second, `${last} against ${second}`);
  assert.match(model.text(49), /The tests pass[^]*Round 1:[^]*Round 24:[^]*still wrong/);
  assert.doesNotMatch(model.text(49), /OLD/);
  assert.deepEqual(
    model.requests[50].messages.slice(0, -2),
    model.requests[49].messages,
    "within an iteration the cache holds",
  );
});

onHosts("a provider error that Pi retries does not pause the loop", {}, async (scratch) => {
  const pi = await scratch.start();
  const overloaded = failure(503, "overloaded");
  await pi.say(
    "/loop-run fix it",
    overloaded,
    save(),
    overloaded,
    overloaded,
    edit("src/add.js", "a - b", "a + b"),
    overloaded,
    checkpoint("done"),
  );
  await pi.sees(/Loop 1 done/);
});

onHosts(
  "compaction in mid-loop loses nothing",
  { settings: { compaction: { keepRecentTokens: 1 } } },
  async (scratch, model) => {
    const pi = await scratch.start(["--agent-mode", "code"]);
    const full = { ...checkpoint("continue", "Ruled out the imports", "Try the operator"), tokens: 195_000 };
    const overflow = failure(400, "prompt is too long: 300000 tokens > 200000 maximum");
    await pi.say(
      "/loop-run fix it",
      save(),
      write("a.txt"),
      full,
      bash("ls"),
      overflow,
      write("src/add.js", FIXED),
      checkpoint("done"),
    );
    await pi.sees(/Loop 1 done/);
    assert.equal(pi.events.filter(({ type }) => type === "compaction_start").length, 2);
    for (const i of [3, 5]) {
      assert.match(model.text(i), /A summary of earlier work/);
      for (
        const kept of [
          /The mode is now code/,
          /Objective: The tests pass/,
          /Ruled out the imports/,
          /Try the operator/,
          /-1 !== 5/,
        ]
      ) assert.match(JSON.stringify(model.requests[i]), kept);
    }
  },
);

onHosts("outside git a loop works, stalls and is rewound", { git: false }, async (scratch) => {
  const pi = await scratch.start();
  await pi.say(
    "/loop-run fix it",
    save(),
    write("a.txt"),
    checkpoint("continue"),
    checkpoint("continue"),
    checkpoint("continue"),
  );
  await pi.sees(/stalled/);
  await pi.say("/loop-start", write("src/add.js", FIXED), checkpoint("done"));
  await pi.sees(/Loop 1 done: /);
  pi.answers.push(true);
  await pi.say("/loop-rewind 0");
  await pi.sees(/The files are back/);
  assert.deepEqual([scratch.read("a.txt"), scratch.read("src/add.js")], [undefined, BROKEN]);
});
