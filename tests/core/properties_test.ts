/** The five promises, over random sequences of events in which answers come late, twice or never. */
import fc from "fast-check";
import assert from "node:assert/strict";
import { readHistory } from "../../core/entry.ts";
import { step } from "../../mod.ts";
import { BLUEPRINT, JAIL, PLAN, result, shell, World, writing } from "../support/world.ts";

const CHANGES = [writing("src/a.ts"), shell("rm -rf src"), shell("echo x > a.ts"), shell("git commit -m x"), {
  tool: "patch_lines",
}];
const line = (text) => (w) => text.startsWith("/") ? w.command(text) : w.type(text);
const own = (tool, input) => (w) => w.inRun && w.tool(tool, input);
const checkpoint = (status) => own("loop_designer", { action: "checkpoint", status, progress: "p", nextPrompt: "n" });

/** Answers some effect that was asked for: most often the last. */
function machine(w, n) {
  const asked = w.effects.filter(({ type }) =>
    /^(prepare_loop|vet_checks|run_checks|assess_weakening|probe_jail|record_\w+)$/.test(type)
  );
  const effect = asked.at(n % 8 ? -1 : n % (asked.length || 1));
  const tree = { snapshot: `t${n % 3}`, fingerprint: `t${n % 3}` };
  const { type, token } = effect ?? {};
  if (type === "prepare_loop") w.send({ type: "loop_prepared", token, tree, faults: [] });
  if (type === "probe_jail") w.send({ type: "jail_probed", jail: JAIL });
  if (effect?.event && !w.answered.has(effect)) w.answered.add(effect), w.send(effect.event);
  if (type === "assess_weakening") w.send({ type: "weakening_assessed", token, findings: n % 2 ? [] : ["weaker"] });
  if (type === "record_iteration") w.send({ ...effect, type: "iteration_recorded", tree });
  if (type === "record_build") w.send({ ...effect, type: "build_recorded", tree });
  if (type !== "run_checks") return;
  for (const { command } of effect.checks) {
    w.send({ type: "check_finished", token, result: result(command, n % 2 === 0) });
  }
  w.send({ type: "checks_finished", token, before: tree, after: tree });
}

/** Does whatever moves a loop on, so that random play gets deep into one. */
function onward(w, n) {
  const phase = w.state.loops.run?.phase;
  if (phase === "designing" && w.inRun) w.tool("loop_designer", BLUEPRINT), machine(w, 1);
  else if (phase === "working") checkpoint(n % 3 ? "continue" : "done")(w);
  else if (phase === "designing" || phase === "due") w.inRun && n % 2 ? w.finish("") : w.request();
  else if (phase === "waiting") w.finish("");
  else machine(w, n);
}

const AGENT = [
  (w) => w.request(),
  (w, n) => w.inRun && w.finish(n % 2 ? "Shall I?" : "Done."),
  (w, n) => w.inRun && w.call([...CHANGES, shell("ls"), shell("npm test")][n % 7]),
  own("plan", PLAN),
  own("plan", { action: "step", step: 1 }),
  own("loop_designer", BLUEPRINT),
  own("request_mode_switch", { mode: "yolo", reason: "build it" }),
  ...["done", "continue", "blocked"].map(checkpoint),
  (w) => (w.now += 25_000, w.send({ type: "clock_ticked" })),
  machine,
  ...Array(60).fill(onward),
];

const USER = [
  ...[
    "/mode yolo",
    "/mode code",
    "/plan",
    "/arch",
    "/build",
    "/build --loop --max 2",
    "go",
    "plan: x",
    "hello",
    "/loop-stop",
  ].map(line),
  ...[
    "/loop-run --max 3 x",
    "loop!: --tokens 4k --max 9 x",
    "/loop-start --for 1m",
    "/loop-run --max 2 --check make y",
    "/loop x",
  ].map(line),
  (w) => w.inRun && (w.send({ type: "escape_pressed" }), w.finish("", "aborted")),
  (w, n) => {
    const dialog = w.effects.findLast(({ type }) => type === "confirm" || type === "choose");
    const event = dialog &&
      (dialog.choices ? dialog.choices[n % dialog.choices.length].event : n % 2 ? dialog.yes : dialog.no);
    if (event) w.send(event);
  },
];

function freeze(value) {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(freeze);
  }
  return value;
}

/** Plays random moves, and shows `watch` each step. */
function play(moves, options, watch, atEnd = () => {}) {
  const sequence = fc.array(fc.tuple(fc.nat(moves.length - 1), fc.nat(999)), {
    minLength: 20,
    maxLength: 90,
    size: "max",
  });
  fc.assert(
    fc.property(fc.noBias(sequence), (picks) => {
      const world = new World(options);
      world.answered = new Set();
      const [send, memory] = [world.send.bind(world), {}];
      world.send = (event) => {
        const before = freeze(world.state);
        const effects = send(freeze(structuredClone(event)));
        watch({ before, event, effects, after: world.state, world, memory });
        return effects;
      };
      for (const [move, n] of picks) moves[move](world, n);
      atEnd(world);
    }),
    { seed: 20270102, numRuns: 300 },
  );
}

const ALL = [...AGENT, ...USER];

Deno.test("promises 1 and 2: without the user, nothing changes the mode or gets a change past the gate", () => {
  for (const flag of ["plan", "ask"]) {
    play(AGENT, { flag }, ({ event, effects, after }) => {
      assert.equal(after.modes.current, flag);
      assert.deepEqual([after.loops.run, after.guard.grants], [undefined, []]);
      assert.notEqual(after.approval.plan?.status, "approved");
      if (event.type !== "tool_called" || event.call.text === "ls") return;
      assert.ok(effects.every(({ verdict }) => verdict?.type !== "allow"));
    });
  }
});

Deno.test("promise 3: done follows only from the package's own passing checks, with no weakening", () => {
  let seen = 0;
  play(ALL, {}, ({ event, effects, after }) => {
    for (const { entry } of effects) {
      if (entry?.outcome?.kind !== "done") continue;
      seen++;
      const { status, results } = after.loops.loops.find(({ id }) => id === entry.id).iterations.at(-1);
      assert.deepEqual([event.type, event.findings, status], ["weakening_assessed", [], "done"]);
      assert.ok(results.length > 0 && results.every(({ passed }) => passed));
    }
  });
  assert.ok(seen > 0);
});

Deno.test("promise 4: no iteration starts past a limit or after a stop", () => {
  let seen = 0;
  play(ALL, {}, ({ before, event, effects, after, memory }) => {
    const { run } = after.loops;
    const isStop = event.type === "escape_pressed" || event.name === "loop-stop" || event.how === "aborted";
    if (isStop) assert.equal(run, undefined);
    if (run && run.token !== before.loops.run?.token) {
      assert.match(
        event.type,
        /^(command_given|user_typed|loop_requested|auto_start_answered)$/,
        "only the user starts a run",
      );
      Object.assign(memory, { begun: 0, tokens: 0, at: after.now });
    }
    if (!run) {
      assert.ok(
        effects.every(({ type, text }) => type !== "run_checks" && !(type === "prompt" && /^(Loop|Design)/.test(text))),
      );
    }
    if (event.type === "reply_received" && run && before.loops.run?.phase !== "waiting") memory.tokens += event.tokens;
    if (run?.phase !== "working" || before.loops.run.phase === "working") return;
    seen++;
    const { max = 5, tokens = Infinity, time = Infinity } = run.options;
    assert.ok(++memory.begun <= max && memory.tokens < tokens && after.now - memory.at < time);
  });
  assert.ok(seen > 200, `${seen} iterations`);
});

Deno.test("promise 5: each request's messages begin with those of the one before", () => {
  play(ALL, {}, ({ event, effects, memory }) => {
    if (event.type !== "context_built") return;
    const { drop, notices } = effects.find(({ type }) => type === "use_context");
    const sent = event.messages.flatMap((
      { key },
      i,
    ) => [key, ...notices.filter(({ after }) => after === i).map(({ text }) => text)]);
    assert.equal(drop, 0);
    assert.deepEqual(sent.slice(0, memory.sent?.length ?? 0), memory.sent ?? []);
    memory.sent = sent;
  });
});

Deno.test("restoring from the stored entries gives the live state", () => {
  const lasting = ({ modes: { current, working, beforeArch }, guard, approval, loops, context }) =>
    JSON.parse(
      JSON.stringify([
        current,
        working,
        beforeArch,
        guard.grants,
        approval.plan,
        approval.documents,
        loops.loops,
        loops.latest,
        context.notices,
        context.cutAfter,
      ], (key, value) => key === "v" ? undefined : value),
    );
  play([...ALL, line("/build --fresh"), line("/mode allow make")], {}, () => {}, ({ state, history }) => {
    assert.equal(readHistory(history).unreadable, 0);
    const restored = new World({ history }).state;
    assert.deepEqual(lasting(restored), lasting(state));
    assert.equal(restored.loops.run, undefined);
  });
});

Deno.test("a step changes neither of its inputs, and gives the same answer twice", () => {
  play(ALL, {}, ({ before, event, effects, after, world }) => {
    if (world.effects.length % 5 === 0) assert.deepEqual(step(before, { ...event, now: world.now }), [after, effects]);
  });
});
