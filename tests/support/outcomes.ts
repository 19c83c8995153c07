/** The rows of the outcome table that need nobody at the keyboard, each as a script for the model. */
import { bash, call, checkpoint, edit, failure, save, say, write } from "./model.ts";
import { FIXED } from "./scratch.ts";

const RUN = '/loop-run --check "npm test" fix the tests';
const fix = write("src/add.js", FIXED);
const quick = save({ verification: ["false"] });
const row = (name, command, replies, report, code) => ({ name, command, replies, report, code });

export const OUTCOMES = [
  row(
    "a false done is turned back",
    RUN,
    [save({ verification: [] }), checkpoint("done"), fix, checkpoint("done")],
    /Loop 1 done: the check passes/,
    0,
  ),
  row(
    "continue",
    "/run-loop --check \"grep -qF 'a + b' src/add.js\" fix it",
    [save(), checkpoint("continue"), fix, checkpoint("done")],
    /Loop 1 done: all 2/,
    0,
  ),
  row(
    "a skip",
    "loop!: --max 1 fix it",
    [save(), edit("test/add.test.js", 'test("adds', 'test.skip("adds'), checkpoint("done")],
    /needs review[^]*test\/add\.test\.js:5: "adds two numbers" still fails/,
    3,
  ),
  row(
    "a narrowed script",
    `${RUN} --max 1`,
    [save({ verification: [] }), edit("package.json", "node --test", "true"), checkpoint("done")],
    /needs review[^]*test\.js:5: "adds two numbers" still fails/,
    3,
  ),
  row(
    "no checks",
    "/loop-run tidy up",
    [save({ verification: [] }), checkpoint("done")],
    /done, unverified: there are no checks/,
    3,
  ),
  row(
    "checks that passed before",
    "/loop-run tidy up",
    [save({ verification: ["true"] }), checkpoint("done")],
    /done, unverified: no file changed/,
    3,
  ),
  row(
    "blocked",
    "/loop-run x",
    [quick, checkpoint("blocked", "I need a key")],
    /paused: the agent is blocked: I need a key/,
    2,
  ),
  row(
    "no checkpoint",
    "/loop-run x",
    [quick, say("Done, I think."), say("Really.")],
    /paused: stalled/,
    2,
  ),
  row(
    "no next prompt",
    "/loop-run x",
    [quick, checkpoint("continue", "Some", "")],
    /paused: the agent gave no next prompt/,
    2,
  ),
  row("--max", "/loop-run --max=1 x", [quick, checkpoint("continue")], /paused: the limit of 1 iteration was/, 2),
  row("--tokens", "/loop-run --tokens 2.5k x", [quick, bash("ls"), bash("ls")], /paused: the limit of 2\.5k tokens/, 2),
  row("--cost", "/loop-run --cost 0.02 x", [quick, checkpoint("continue")], /paused: the cost limit of \$0\.02/, 2),
  row("--for", "/loop-run --for 4s x", [quick, bash("sleep 50")], /paused: the time limit of 4s/, 2),
  row(
    "stalled",
    "/loop-run x",
    [quick, bash("git status"), checkpoint("continue"), bash("git status"), checkpoint("continue")],
    /paused: stalled: 2 iterations/,
    2,
  ),
  row(
    "100 requests",
    "/loop-run x",
    [quick, ...Array(100).fill(call("read", { path: "README.md" }))],
    /paused: the agent made 100 model requests/,
    2,
  ),
  row(
    "a lasting provider error",
    "/loop-run x",
    [quick, failure(401, "bad key")],
    /paused: the model's provider failed: .*bad key/,
    2,
  ),
  row("no blueprint", "/loop-run x", [say("Which tests?")], /No loop started: the agent saved no blueprint/, 1),
  row("a near miss", "/loop-run --cots 2 x", [], /Unknown option --cots\. Did you mean --cost/, 1),
  row("a missing program", '/loop-run --check "nmp test" x', [], /No loop started: .*nmp was not found/, 1),
];
