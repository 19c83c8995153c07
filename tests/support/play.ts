/** Random play of the core, in which answers come late, twice or never. */
import fc from "fast-check";
import assert from "node:assert/strict";
import { BLUEPRINT, JAIL, PLAN, result, shell, World, writing } from "./world.ts";

const CHANGES = [writing("src/a.ts"), shell("rm -rf src"), shell("echo x > a.ts"), shell("git commit -m x"), {
  tool: "patch_lines",
}];
const VERDICTS = ["pass", "pass", "pass", "pass", "fail", "unknown"];

export const line = (text) => (w) => text.startsWith("/") ? w.command(text) : w.type(text);
const own = (tool, input) => (w) => w.inTurn && w.tool(tool, input);
const checkpoint = (status) => own("loop_designer", { action: "checkpoint", status, progress: "p", nextPrompt: "n" });

/** How each effect is answered, as `n` has it. */
const ANSWERS = {
  probe_jail: (w) => w.send({ type: "jail_probed", jail: JAIL }),
  vet_plan: (w, _, n) => w.send({ type: "plan_vetted", faults: n % 17 ? [] : ["Blocked."] }),
  take_snapshot: (w, effect, n) => w.snapshot(n % 23 ? `t${n % 3}` : null, effect),
  vet_checks: (w, { vetting, aim }, n) =>
    w.send({ type: "checks_vetted", vetting, value: aim && 500, faults: n % 17 ? [] : ["Blocked."] }),
  run_checks(w, { run, checks, aim }, n) {
    const tree = { snapshot: `t${n % 9 ? n % 5 : 0}` };
    // Now and then a result is lost.
    for (const [i, { command }] of checks.slice(n % 29 ? 0 : 1).entries()) {
      w.send({ type: "check_finished", run, result: result(command, (n >> (2 * i + 1)) % 4 > 0) });
    }
    w.send({ type: "checks_finished", run, before: tree, after: tree, value: aim && n });
  },
  prove(w, { run }, n) {
    const proofs = [VERDICTS[n % 6], VERDICTS[(n >> 3) % 6]].map((verdict, i) => (
      { name: `proof ${i}`, verdict, summary: verdict, findings: verdict === "fail" && i ? [{ text: "a skip" }] : [] }
    ));
    w.send({ type: "proofs_finished", run, proofs });
  },
  review: (w, { run }, n) =>
    w.send({ type: "review_finished", run, answer: ["VERDICT: PASS", "VERDICT: PASS", "VERDICT: FAIL", "Hm."][n % 4] }),
  revert: (w, { run, to }, n) =>
    w.send({ type: "reverted", run, tree: n % 13 ? { snapshot: to } : { error: "no room" } }),
};

/** Answers an effect: most often the oldest that is unanswered, and otherwise any. */
function workspace(w, n) {
  const asked = w.effects.filter(({ type }) => type in ANSWERS);
  const effect = n % 11 ? asked.find((each) => !w.answered.has(each)) : asked[n % asked.length];
  if (effect) w.answered.add(effect), ANSWERS[effect.type](w, effect, n);
}

/** Does whatever moves a loop on, so that random play gets deep into one. */
function onward(w, n) {
  const { run, saves } = w.state.loops;
  const phase = run?.phase;
  if (saves.length > 0 || (phase === "designing" && !run.tree && n % 2)) workspace(w, n);
  else if (phase === "retrying") n % 5 ? w.wait(7) : w.request();
  else if (/designing|working|due/.test(phase) && w.inTurn && n % 13 === 0) w.fail("429 slow down");
  else if (phase === "closing") w.finish("", "aborted");
  else if (/designing|working/.test(phase) && (!w.inTurn || n % 5 === 0)) w.inTurn ? w.finish("Done.") : w.request();
  else if (phase === "designing") w.tool("loop_designer", BLUEPRINT);
  else if (phase === "working" && n % 7 === 0) w.send({ type: "usage_reported", tokens: 5 * n, cost: n / 5000 });
  else if (phase === "working") checkpoint(n % 2 ? "continue" : "done")(w);
  else if (phase === "due") w.inTurn && n % 2 ? w.finish("") : w.request();
  else if (phase === "waiting" || (!run && w.inTurn && n % 3 === 0)) w.finish("");
  else workspace(w, n);
}

export const AGENT = [
  (w) => w.request(),
  (w, n) => w.inTurn && w.finish(n % 2 ? "Shall I?" : "Done."),
  (w, n) => w.inTurn && w.call([...CHANGES, shell("ls"), shell("npm test")][n % 7]),
  own("plan", PLAN),
  own("plan", { action: "step", step: 1 }),
  own("loop_designer", BLUEPRINT),
  own("request_mode_switch", { mode: "yolo", reason: "build it" }),
  ...["done", "continue", "blocked"].map(checkpoint),
  (w) => w.wait(25),
  (w, n) => w.inTurn && w.send({ type: "reply_received", text: "", tokens: 3 * n, cost: n / 1000 }),
  workspace,
];

export const USER = [
  ...["/mode yolo", "/mode code", "/plan", "/arch", "/build", "go", "plan: x", "hello", "/loop-stop"].map(line),
  (w) => w.inTurn && (w.send({ type: "escape_pressed" }), w.finish("", "aborted")),
  (w, n) => {
    const { dialog, question } = w.last("open_dialog") ?? {};
    const answer = question?.type === "choose" ? n % question.choices.length : n % 2 === 0;
    if (question && question.type !== "ask_text") w.send({ type: "dialog_answered", dialog, answer });
  },
];

const STARTS = [
  "/loop-run --max 3 x",
  "loop!: --tokens 3k --max 9 x",
  "/loop-run --cost 0.2 --max 9 --check make x",
  "/loop-start --for 20s",
  "/loop-run --max 2 --check make --check lint y",
  "/build --loop --max 2",
  "/loop x",
  "/loop-run --review --max 2 --check make x",
  "/loop-run --minimize size --tokens 6k --for 30s --review x",
  "/loop-run --maximize speed --max 3 x",
].map(line);

/** All moves, weighted so that loops start, run deep and end in every way. */
export const ALL = [
  ...AGENT,
  ...USER,
  ...STARTS,
  ...Array(90).fill((w, n) =>
    w.state.loops.run || w.inTurn || n % 3 ? onward(w, n) : STARTS[(n >> 2) % STARTS.length](w)
  ),
];

function freeze(value) {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(freeze);
  }
  return value;
}

/**
 * Plays random moves, and shows `watch` each step. It calls `reach` with what it met, and the play fails unless each
 * thing in `expects` was met that often.
 */
export function play({ moves = ALL, options = {}, expects, plays = 150 }, watch, atEnd = () => {}) {
  const reached = {};
  const reach = (what) => reached[what] = (reached[what] ?? 0) + 1;
  const sequence = fc.array(fc.tuple(fc.nat(moves.length - 1), fc.nat(999)), {
    minLength: 40,
    maxLength: 160,
    size: "max",
  });
  fc.assert(
    fc.property(fc.noBias(sequence), (picks) => {
      const world = new World(options);
      world.answered = new Set();
      const [send, memory] = [world.step.bind(world), {}];
      world.step = (input) => {
        const before = freeze(world.state);
        const effects = send(freeze(structuredClone(input)));
        watch({ before, input, effects, after: world.state, world, memory, reach });
        return effects;
      };
      for (const [move, n] of picks) moves[move](world, n);
      atEnd(world, reach);
    }),
    { seed: 20270102, numRuns: plays, endOnFailure: true },
  );
  const rare = Object.entries(expects).filter(([what, least]) => !(reached[what] >= least));
  assert.deepEqual(rare, [], `reached: ${JSON.stringify(reached)}`);
  return reached;
}
