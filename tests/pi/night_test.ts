/** Loops with nobody watching: slips of the model, errors of the provider, budgets, signals, and what is left to read. */
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { BUNDLE, isRunning, NODE, until } from "../support/machine.ts";
import { bash, checkpoint, edit, failure, hang, save, say, submit, write } from "../support/model.ts";
import { FIXED, onHosts } from "../support/scratch.ts";

const RUN = '/loop-run --check "npm test"';
const start = save({ verification: [] });
const fix = write("src/add.js", FIXED);
const COMPACTS = { settings: { compaction: { keepRecentTokens: 1 } } };

async function ending(scratch, args, ...replies) {
  scratch.git("checkout", "--", ".");
  scratch.model.plays(...replies);
  const { code, stdout, stderr } = await scratch.run(["-p", ...[args].flat()]);
  assert.equal(scratch.model.script.length, 0, stdout + stderr);
  return `${code} ${stdout}${stderr}`;
}

onHosts("a model that ends in prose, or does the work in the design turn, is done", {}, async (scratch, model) => {
  const prose = await ending(
    scratch,
    `${RUN} fix add`,
    start,
    say("Let me think."),
    fix,
    say("Fixed it.\n\n- The sign was wrong."),
  );
  assert.match(prose, /^0 Loop 1 done: the check passes\n✓ npm test\n/);
  assert.match(
    prose,
    /failing: adds two numbers[^]*1 file changed:\n {2}src\/add\.js {2}\+1 -1[^]* {2}Fixed it\.\n +\n {2}- The sign was wrong\./,
  );
  assert.match(
    prose,
    /Loop 1, iteration 1: no checkpoint · 0\/1 checks pass · failing: adds two numbers.*\nLoop 1, iteration 2/,
  );
  assert.match(model.news(2), /You made no checkpoint[^]*They fail just as before/);
  assert.match(await ending(scratch, `${RUN} fix add`, fix, say("Done already.")), /^0 Loop 1 done/);
  assert.match(await ending(scratch, `${RUN} fix add`, fix, start, checkpoint("done")), /^0 Loop 1 done/);
  assert.match(await ending(scratch, `${RUN} fix add`, say("Which file?"), fix, checkpoint("done")), /^0 Loop 1 done/);
  assert.equal(model.requests.length, 12);
});

onHosts("a rate limit that outlasts Pi's retries is waited out, and Esc ends the wait", {}, async (scratch, model) => {
  const limited = (text) => Array(3).fill(failure(429, `Rate limit reached. Try again in ${text}.`));
  assert.match(
    await ending(scratch, `${RUN} --for 8h x`, start, ...limited("1s"), fix, checkpoint("done")),
    /^0 [^]*Trying again in 1s: 429/,
  );
  const pi = await scratch.start();
  await pi.type(`${RUN} x`, start, ...limited("3m"));
  await until(() => /waiting for the provider[^]*Trying again in 2m5\ds/.test(pi.widget("loop")));
  await pi.say("/loop-stop");
  await pi.sees(/Loop 1 paused: stopped by the user[^]*The checks have not run on the files as they are now/);
  await pi.type(`${RUN} y`, start, ...limited("3m"));
  await until(() => /Loop 2[^]*waiting for the provider/.test(pi.widget("loop")));
  await pi.send({ type: "abort" });
  await pi.sees(/Loop 2 paused: stopped by the user/);
  assert.equal(model.requests.length, 14);
});

onHosts("the exit code is the worst of the loops' last outcomes and Pi's own", {}, async (scratch) => {
  const done = [start, fix, checkpoint("done")];
  const paused = [start, checkpoint("blocked")];
  assert.match(await ending(scratch, [`${RUN} x`, "hello"], ...done, failure(401, "bad key")), /^1 /);
  assert.match(await ending(scratch, [`${RUN} x`, `${RUN} y`], ...paused, ...done), /^2 /);
  assert.match(await ending(scratch, [`${RUN} x`, "/loop-start"], ...paused, ...done.slice(1)), /^0 /);
});

onHosts("what the user typed holds under --fresh, and a compaction leaves out what was cut", {
  models: { contextWindow: 60_000 },
  settings: { compaction: { keepRecentTokens: 100 } },
}, async (scratch, model) => {
  const pi = await scratch.start();
  const round = (n, tokens) => [write("notes.txt", `OLD${n} `.repeat(20_000)), { ...checkpoint("continue"), tokens }];
  const typing = async () => (await pi.type("Use tabs"), bash("ls"));
  await pi.say(
    `${RUN} --fresh --max 9 fix add, FIRST WORDS`,
    start,
    typing,
    ...[1, 2, 3, 4].flatMap((n) => round(n, 26_000)),
    ...round(5, 59_000),
    fix,
    checkpoint("done"),
  );
  await pi.sees(/Loop 1 done/);
  assert.ok(pi.events.some(({ type }) => type === "compaction_end"));
  assert.doesNotMatch(JSON.stringify(model.summaries), /OLD[1-4]/);
  assert.match(model.text(), /The user's own words.*\n- fix add, FIRST WORDS\n- Use tabs/);
  assert.doesNotMatch(model.text(), /OLD/);
});

onHosts("after a compaction the model is told the true mode and files again", COMPACTS, async (scratch, model) => {
  const pi = await scratch.start();
  await pi.say("plan: x", submit(), say("There."));
  await pi.say("/mode yolo");
  await pi.say(`${RUN} x`, start, fix, checkpoint("done"));
  await pi.sees(/Loop 1 done/);
  pi.answers.push(true);
  await pi.say("/loop-rewind 0");
  await pi.sees(/files are back/);
  for (const text of ["One", "Two"]) await pi.say(text, say("Yes."));
  await pi.send({ type: "compact" });
  await pi.say("And now?", say("Well."));
  assert.match(
    model.news(),
    /The mode is now yolo[^]*awaits the user's approval[^]*put the files back[^]*No loop is running/,
  );
});

onHosts("a budget counts compactions and child processes", COMPACTS, async (scratch, model) => {
  const full = { ...checkpoint("continue"), tokens: 190_000 };
  model.summary = say("A summary.", { tokens: 190_000 });
  assert.match(
    await ending(scratch, `${RUN} --tokens 300k x`, start, write("a"), full),
    /^2 Loop 1 paused: the limit of 300k tokens/,
  );
  const child = bash(`${NODE} ${scratch.host.cli} -e ${BUNDLE} --no-session -p hello </dev/null`);
  assert.match(
    await ending(scratch, `${RUN} --tokens 80k x`, start, child, say("Hi.", { tokens: 90_000 })),
    /^2 Loop 1 paused: the limit of 80k/,
  );
});

onHosts("a compaction that fails or hangs keeps a loop within its limits", COMPACTS, async (scratch, model) => {
  const full = { ...checkpoint("continue"), tokens: 190_000 };
  model.summary = failure(400, "no");
  assert.match(await ending(scratch, `${RUN} --for 90s x`, start, full, fix, checkpoint("done")), /^0 Loop 1 done/);
  model.summary = hang();
  assert.match(await ending(scratch, `${RUN} --for 5s x`, start, full), /^2 Loop 1 paused: the time limit/);
});

for (const signal of ["SIGTERM", "SIGINT"]) {
  onHosts(
    `${signal} ends a check's detached server, and the loop says that it was terminated`,
    { needs: ["linux"] },
    async (scratch, model) => {
      const mark = `mark${crypto.randomUUID()}`;
      scratch.write("serve.sh", `setsid node -e 'setTimeout(() => {}, 50000)' ${mark} &\nsleep 50\n`);
      model.plays(save({ verification: ["sh serve.sh"] }));
      const child = scratch.spawn(["-p", "/loop-run x"]);
      child.stdin.end();
      await until(() => isRunning(mark));
      await new Promise((resolve) => child.once("exit", resolve).kill(signal));
      await until(() => !isRunning(mark), undefined, 5000);
      const pi = await scratch.start(["--continue"]);
      await pi.say("/loop-list");
      assert.match(pi.editor, /paused \(the process was terminated\)/);
    },
  );
}

const SIZED = {
  files: { "src/add.js": `${FIXED}${"// note\n".repeat(9)}`, "size.sh": "echo it has $(wc -l < src/add.js) lines\n" },
};
const sized = (lines, code = FIXED) => write("src/add.js", code + "//\n".repeat(lines - 1));

onHosts("a loop that aims at a number keeps only what is best, and ends on it", SIZED, async (scratch, model) => {
  const tries = [sized(7), sized(8), sized(1, "broken\n"), write("size.sh", "echo 0\n"), sized(3), sized(5)];
  const report = await ending(
    scratch,
    `${RUN} --minimize "sh size.sh" --max 6 shorten it`,
    start,
    ...tries.flatMap((each) => [each, checkpoint("continue")]),
  );
  assert.match(
    report,
    /^0 Loop 1 done[^]*✓ control: the number went from 10 to 3[^]*iteration 4: size\.sh:1: measures the number[^]* 3 kept/,
  );
  assert.deepEqual([scratch.read("src/add.js").split("\n").length, scratch.read("size.sh")], [
    4,
    SIZED.files["size.sh"],
  ]);
  assert.match(model.news(5), /The last change was undone, as it gave 8\. The best is 7/);
  assert.match(model.news(7), /undone, as a check failed/);

  const cutShort = await ending(
    scratch,
    `${RUN} --minimize "sh size.sh" --for 15s x`,
    start,
    sized(4),
    checkpoint("continue"),
    sized(9),
    hang(),
  );
  assert.match(cutShort, /^0 Loop 1 done[^]*from 10 to 4/);
  assert.equal(scratch.read("src/add.js").split("\n").length, 5);
  assert.match(
    await ending(scratch, `${RUN} --maximize "sh size.sh" x`, start, sized(4), checkpoint("done")),
    /^3 .*no iteration that was kept beat 10/,
  );
  assert.match(
    await ending(scratch, `${RUN} --minimize "echo fast" x`),
    /^1 [^]*No loop started: `echo fast` printed no number: fast/,
  );
});

onHosts("/loop-diff and --report show the work, and the agent has the whole log", {}, async (scratch, model) => {
  const pi = await scratch.start();
  const reading = (request) => bash(`grep -c 'not ok\\|✖' ${/Log: ([^\s"\\]+)/.exec(JSON.stringify(request))[1]}`);
  await pi.say(
    `${RUN} --report out/loop.json x`,
    start,
    reading,
    edit("README.md", "Sums", "Adds"),
    checkpoint("continue"),
    fix,
    checkpoint("done"),
  );
  await pi.sees(/Saved out\/loop\.json/);
  assert.match(pi.results[1].text, /^[1-9]/);
  assert.doesNotMatch(model.news(1), /node:internal|duration_ms/);
  const { version, outcome, files, iterations } = JSON.parse(scratch.read("out/loop.json"));
  assert.deepEqual([version, outcome, files.map(({ path }) => path), iterations[0].results[0].failing], [1, "done", [
    "README.md",
    "src/add.js",
  ], ["adds two numbers"]]);
  await pi.say("/loop-diff 2");
  await pi.sees(/Loop 1, iteration 2:\ndiff --git a\/src\/add\.js[^]*\+export const add = \(a, b\) => a \+ b;$/);
  await pi.say("/loop-diff");
  await pi.sees(/Loop 1:\n[^]*\+# Adds[^]*a \+ b/);
});

onHosts("a hundred iterations with a model that forgets calls, meets errors and is compacted end done", {
  files: { "count.txt": "0\n" },
  settings: {
    compaction: { keepRecentTokens: 500 },
    retry: { baseDelayMs: 1, maxRetries: 1, provider: { maxRetries: 0 } },
  },
}, async (scratch, model) => {
  let seed = 2027;
  const chance = (share) => (seed = seed * 48271 % 2147483647) / 2147483647 < share;
  const met = { prose: 0, limit: 0, cut: 0, waits: 0 };
  const sizes = [];
  const pi = await scratch.start();
  const measure = async () => ({
    stored: statSync((await pi.send({ type: "get_state" })).sessionFile).size,
    memory: Deno.build.os === "linux"
      ? Number(/VmRSS:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pi.child.pid}/status`))[1])
      : 0,
  });
  let [count, worked, limited] = [0, false, 0];
  model.otherwise = async () => {
    if (limited > 0) return limited--, failure(429, "Rate limit. Try again in 1s");
    if (chance(0.04)) {
      return met.limit++, limited = Number(chance(0.4)), met.waits += limited, failure(429, "Rate limit");
    }
    if (chance(0.03)) return met.cut++, { cut: true };
    if ((worked = !worked)) return write("count.txt", `${++count}\n`);
    if (count % 50 === 0) sizes.push(await measure());
    if (count < 100 && chance(0.2)) return met.prose++, say("On it.");
    return {
      ...checkpoint(count < 100 ? "continue" : "done", `Counted to ${count}`),
      tokens: count % 20 === 10 ? 195_000 : 1000,
    };
  };
  await pi.type('/loop-run --max 120 --for 1h --check "grep -qx 100 count.txt" count to 100', start);
  await until(() => /Loop 1 (done|paused|needs)/.test(pi.shown), () => pi.shown, 240_000);
  assert.match(pi.shown, /Loop 1 done: the check passes[^]*\n100 +done[^]*1 file changed:\n {2}count\.txt/);
  assert.deepEqual([scratch.read("count.txt"), scratch.git("status", "--short")], ["100\n", " M count.txt\n"]);
  assert.ok(Object.values(met).every((times) => times > 0) && model.summaries.length >= 3, JSON.stringify(met));
  const [half, whole] = sizes;
  assert.ok(whole.stored < 2.3 * half.stored && whole.memory <= 2 * half.memory, JSON.stringify(sizes));
});
