/** Each tool and command through real Pi, against a bare Pi, in a small project and in one of 50,000 files. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { lacking, NEW, OLD, sleep, until } from "../support/machine.ts";
import { bash, call, checkpoint, save, say, submit, tick, write } from "../support/model.ts";
import { prove } from "../support/cases.ts";
import { FIXED, Scratch } from "../support/scratch.ts";
import { heading, inTurns, median, row, timed } from "./measure.ts";

const ROUNDS = 11;

/** The time from the model's call to its next request. */
async function toolTime(pi, reply) {
  let start, end;
  await pi.say("Go on", () => (start = performance.now(), reply), () => (end = performance.now(), say("Done.")));
  return end - start;
}

async function tools(scratch, pi) {
  const bare = await scratch.start([], { load: false });
  const jailed = [
    ["plan", "bash: a script", bash("node --version -e 1"), 25],
    ["plan", "bash: a script that writes", bash("perl -e 'open F, \">x\"'"), 25],
    ["auto", "bash: a script", bash("node --version -e 1"), 25],
    ["code", "bash: grep -r, with secrets hidden", bash("grep -r nowhere . | head -1")],
    // From its first point on, a session takes a snapshot whenever a turn starts, which the turn's first tool waits for.
    ["auto", "bash: rm -r, after a snapshot", bash("mkdir -p old && rm -r old")],
    ["auto", "write, as a turn's first tool", write("notes.md")],
  ];
  const calls = [
    ["yolo", "bash: a read", bash("cat README.md | head -1")],
    ["plan", "read", call("read", { path: "README.md" })],
    ["plan", "bash: a read", bash("cat README.md | head -1"), 15],
    ["code", "write", write("notes.md")],
    ["arch", "write", write("notes.md")],
    ...lacking(["jail"]) ? [] : jailed,
  ];
  for (const [mode, name, reply, limit] of calls) {
    await pi.say(`/mode ${mode}`);
    const first = await toolTime(pi, reply);
    const [ours, theirs] = await inTurns(ROUNDS, () => toolTime(pi, reply), () => toolTime(bare, reply));
    const times = `${ours.toFixed(1)} / ${theirs.toFixed(1)} ms; first ${first.toFixed(0)} ms`;
    row(`${mode}, ${name}`, times, limit ? `≤ +${limit} ms` : "", limit && ours - theirs <= limit);
  }
  await bare.quit();
}

async function commands(scratch, pi) {
  const show = (name, time) => row(name, `${time.toFixed(1)} ms`);
  const command = (message) => timed(() => pi.send({ type: "prompt", message }));
  await pi.say("/plan");
  show("plan submit", await toolTime(pi, submit()));
  show("/build, with its snapshot", await command("/build"));
  show("plan step", await toolTime(pi, tick(1)));
  await pi.sees(/Build report/);

  // From a checkpoint to the next iteration's request: two snapshots, a check that takes no time, and a new run.
  const gaps = [];
  let last;
  const rounds = Array.from({ length: 7 }, (_, i) => [
    () => (last && gaps.push(performance.now() - last), write("notes.md", `${i}`)),
    () => (last = performance.now(), checkpoint("continue")),
  ]);
  await pi.say("/loop-run --max 7 x", save({ verification: ["false"] }), ...rounds.flat());
  show("between two iterations", median(gaps));
  await pi.sees(/Loop 1 paused/);
  const shown = (line, pattern) => timed(async () => (await command(line), until(() => pattern.test(pi.shown))));
  show("/loop-diff", await shown("/loop-diff", /Loop 1:\ndiff/));
  pi.answers.push(true);
  show("/loop-rewind 1", await shown("/loop-rewind 1", /files are back/));

  // The checks take no time, so this is the cost of the trials, for this loop and the paused one, and of the report.
  const check = "grep -q + src/add.js && test -f test/add.test.js && ! grep -q adds test/add.test.js";
  const cheat = [write("src/add.js", FIXED), write("test/add.test.js", "\n")];
  const claim = () => (last = performance.now(), checkpoint("done"));
  await pi.say("/loop-run --max 1 x", save({ verification: [check] }), ...cheat, claim);
  await pi.sees(/Loop 2 needs review/);
  show("from a done to its report, with loop 1's work", performance.now() - last);
  const proving = async () => assert.equal((await prove(scratch, "--base", "HEAD", "--check", check)).code, 3);
  show("pi-gearbox prove, on the same work", await timed(proving));
  pi.answers.push(true);
  show("/loop-accept", await shown("/loop-accept", /you accepted its findings/));
  scratch.write("PLAN.md", "# Notes\n\n- [ ] Write notes.md\n");
  const start = performance.now();
  await pi.say("/build PLAN.md", () => (last = performance.now(), say("Later.")));
  show("/build PLAN.md, to its first request", last - start);
  let n = 0;
  const quick = [
    "/mode code",
    "/mode status",
    "/mode reload",
    "/mode why git push",
    "/mode allow x",
    "/loop-list",
    "/loop-next",
    "/loop-draft x",
    "/loop-stop",
    "/arch-off",
  ];
  const times = await inTurns(
    5,
    ...quick.map((line) => () => command(line)),
    ...["/plan-save", "/loop-save"].map((line) => () => command(`${line} ${join(scratch.base, `saved${n++}`)}`)),
  );
  show(`the slowest of ${times.length} other commands`, Math.max(...times));
}

/** The text that the package adds to the conversation in an iteration, with one small test that fails in a new way each time. */
async function addedText(host) {
  heading("What a loop tells the model");
  const scratch = new Scratch(host);
  try {
    const tries = [..."*/%"].flatMap((sign) => [write("src/add.js", FIXED.replace("+", sign)), checkpoint("continue")]);
    scratch.model.plays(save({ verification: ["npm test"] }), ...tries);
    await scratch.run(["-p", "/loop-run --max 3 x"]);
    const added = scratch.model.news(5).length;
    row("characters that an iteration adds", String(added), "≤ 550", added <= 550);
  } finally {
    await scratch.close();
  }
}

export async function features() {
  const host = NEW.lacks ? OLD : NEW;
  await addedText(host);
  for (const count of [5, 50_000]) {
    heading(`Through ${host.name}, with the package / bare, in a project of ${count} files`);
    const files = Array.from({ length: count - 5 }, (_, i) => [`lib/${i % 50}/${i % 1000}/file${i}.txt`, `${i}\n`]);
    const scratch = new Scratch(host, { files: Object.fromEntries(files) });
    try {
      // A real repository's objects are packed, and its files are older than its index.
      scratch.git("repack", "-adq");
      await sleep(1100);
      scratch.git("status");
      const pi = await scratch.start();
      await tools(scratch, pi);
      await commands(scratch, pi);
    } finally {
      await scratch.close();
    }
  }
}
