/** The five promises, over random play. Each property counts what it reached, and fails if something that matters is rare. */
import assert from "node:assert/strict";
import manual from "../../docs/loops.md" with { type: "text" };
import { step } from "../../mod.ts";
import { AGENT, ALL, line, play } from "../support/play.ts";
import { World } from "../support/world.ts";

const endings = (effects) => effects.flatMap(({ entry }) => entry?.type === "loop_end" ? [entry] : []);

Deno.test("promises 1 and 2: without the user, nothing changes the mode or gets a change past the gate", () => {
  for (const flag of ["plan", "ask"]) {
    const expects = { change: 100, "mode asked for": 100, "loop saved": 50, "plan submitted": 100 };
    play({ moves: AGENT, options: { flag }, expects, plays: 60 }, ({ input, effects, after, reach }) => {
      assert.equal(after.modes.current, flag);
      assert.deepEqual([after.loops.run, after.guard.grants], [undefined, []]);
      assert.notEqual(after.approval.plan?.status, "approved");
      if (input.tool === "request_mode_switch") reach("mode asked for");
      if (effects.some(({ entry }) => entry?.type === "loop")) reach("loop saved");
      if (effects.some(({ entry }) => entry?.type === "plan")) reach("plan submitted");
      if (input.type !== "tool_called" || input.call.text === "ls") return;
      reach("change");
      assert.ok(effects.every(({ verdict }) => verdict?.type !== "allow"));
    });
  }
});

Deno.test("promise 3: done follows only from a result for every check, all of them passing, and proofs that all pass", () => {
  const expects = {
    done: 40,
    unverified: 20,
    review: 5,
    "done with several checks": 10,
    "mixed results": 50,
    "lost result": 10,
    "done at a number": 5,
    "done after a review": 5,
  };
  play({ expects, plays: 250 }, ({ before, input, effects, after, reach }) => {
    if (input.type === "checks_finished" && input.run === before.loops.run?.id && before.loops.run.results) {
      if (new Set(before.loops.run.results.map(({ passed }) => passed)).size > 1) reach("mixed results");
      if (effects.some(({ type }) => type === "mistake")) reach("lost result");
    }
    for (const { id, outcome: { kind } } of endings(effects)) {
      reach(kind);
      assert.equal(after.session.codes[`loop ${id}`] === 0, kind === "done");
      if (kind !== "done") continue;
      const { iterations, options, outcome, blueprint } = after.loops.loops.find((loop) => loop.id === id);
      const { results, proofs } = options.aim ? iterations.findLast(({ kept }) => kept) : iterations.at(-1);
      assert.equal(input.run, before.loops.run.id);
      assert.ok(proofs.length > 0 && [...proofs, ...outcome.proofs].every(({ verdict }) => verdict === "pass"));
      assert.equal(outcome.proofs.some(({ name }) => name === "review"), options.review === true);
      assert.deepEqual(
        results.map(({ command, passed }) => [command, passed]),
        [...new Set([...blueprint.verification, ...options.checks])].map((command) => [command, true]),
      );
      if (options.aim) reach("done at a number");
      if (options.review) reach("done after a review");
      if (results.length > 1) reach("done with several checks");
    }
  });
});

Deno.test("promise 4: no iteration starts past a limit or after a stop", () => {
  const expects = { iteration: 500, stop: 30, iterations: 10, tokens: 5, cost: 3, time: 3 };
  play({ expects, plays: 300 }, ({ before, input, effects, after, memory, reach }) => {
    const { run } = after.loops;
    if (input.type === "escape_pressed" || input.name === "loop-stop" || input.how === "aborted") {
      if (before.loops.run) reach("stop");
      // A limit that has stopped the agent already may yet put the files back.
      if (before.loops.run?.phase !== "closing") assert.equal(run, undefined);
    }
    for (const { outcome } of endings(effects)) reach(/iterations|tokens|cost|time/.exec(outcome.reason)?.[0]);
    if (run && run.id !== before.loops.run?.id) {
      // A plan's tests are vetted between the user's command and the run.
      assert.match(
        input.type,
        /^(command_given|user_typed|dialog_answered|plan_vetted)$/,
        "only the user starts a run",
      );
      Object.assign(memory, { begun: 0, tokens: 0, cost: 0, at: after.now });
    }
    if (!run) {
      assert.ok(
        effects.every(({ type, text }) => type !== "run_checks" && !(type === "prompt" && /^(Loop|Design)/.test(text))),
      );
    }
    if (/reply_received|usage_reported/.test(input.type) && run && run.phase !== "waiting") {
      memory.tokens += input.tokens;
      memory.cost += input.cost;
    }
    if (run?.phase !== "working" || run.iterations === (before.loops.run.resume ?? before.loops.run).iterations) return;
    reach("iteration");
    const { max = 5, tokens = Infinity, time = Infinity, cost = Infinity } = run.options;
    assert.ok(++memory.begun <= max && memory.tokens < tokens && memory.cost < cost && after.now - memory.at < time);
  });
});

Deno.test("promise 5: each request's messages begin with those of the one before", () => {
  play({ expects: { request: 500, "request after a switch": 50 } }, ({ input, effects, after, memory, reach }) => {
    if (input.type !== "context_built") return;
    const { drop, notices } = effects.find(({ type }) => type === "use_context");
    const sent = input.messages.flatMap((
      { key },
      i,
    ) => [key, ...notices.filter(({ after }) => after === i).map(({ text }) => text)]);
    assert.equal(drop, 0);
    assert.deepEqual(sent.slice(0, memory.sent?.length ?? 0), memory.sent ?? []);
    reach(memory.sent && memory.mode !== after.modes.current ? "request after a switch" : "request");
    Object.assign(memory, { sent, mode: after.modes.current });
  });
});

Deno.test("a run moves along the arrows of the manual's diagram, and along every one", () => {
  const arrows = [...manual.matchAll(/^ +(\w+|\[\*\]) --> (\w+|\[\*\])/gm)].map(([, from, to]) => `${from} → ${to}`);
  const expects = Object.fromEntries(arrows.map((arrow) => [arrow, 1]));
  play({ expects, plays: 450 }, ({ before, input, after, effects, reach }) => {
    const [from, to] = [before, after].map(({ loops }) => loops.run?.phase ?? "[*]");
    // One step can take two arrows, by way of a phase that has nothing to wait for.
    const ways = [[from, to], ...["due", "proving", "working", "reviewing"].map((by) => [from, by, to])];
    const way = ways.map((phases) => phases.slice(1).map((phase, i) => `${phases[i]} → ${phase}`))
      .find((each) => each.every((arrow) => arrows.includes(arrow)));
    way?.forEach(reach);
    // The manual says in words that a run can pause, or reach a limit, in any phase.
    const isStop = to === "[*]"
      ? endings(effects).every(({ outcome }) => outcome.kind === "paused")
      : input.type === "clock_ticked" || to === "closing";
    assert.ok(from === to || way || isStop, `${from} → ${to}`);
  });
  assert.ok(arrows.length > 10);
});

Deno.test("each input that expects a reply gets one at most, and has it once all is at rest", () => {
  play({ expects: { held: 500 } }, ({ input, effects, memory, reach }) => {
    memory.owed ??= new Set();
    if (input.id) memory.owed.add(input.id);
    for (const { id } of effects) if (id) assert.ok(memory.owed.delete(id), `a second reply to ${id}`);
    if (memory.owed.has(input.id)) reach("held");
    if (input.type === "session_ending") assert.deepEqual([...memory.owed], []);
  }, (world) => {
    world.send({ type: "jail_probed", jail: { kind: "none", why: "" } });
    for (const { vetting } of world.state.loops.saves) world.send({ type: "checks_vetted", vetting, faults: ["No."] });
    world.send({ type: "branch_leaving" });
    world.send({ type: "branch_changed", history: [] });
    world.send({ type: "session_ending" });
  });
});

Deno.test("restoring from the stored entries gives the live state", () => {
  const lasting = ({ modes: { current, working, beforeArch }, guard, approval, loops, context }) =>
    JSON.parse(JSON.stringify(
      [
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
      ],
      (key, value) => key === "v" ? undefined : value,
    ));
  const moves = [...ALL, ...AGENT, line("/build --fresh"), line("/mode allow make")];
  play({ moves, expects: { iterations: 50, plan: 30, grant: 30 } }, () => {}, ({ state, history }, reach) => {
    const restored = new World({ history });
    assert.doesNotMatch(restored.shown, /could not be read/);
    assert.deepEqual(lasting(restored.state), lasting(state));
    assert.equal(restored.state.loops.run, undefined);
    if (state.loops.loops.some(({ iterations }) => iterations.length > 0)) reach("iterations");
    if (state.approval.plan) reach("plan");
    if (state.guard.grants.length > 0) reach("grant");
  });
});

Deno.test("a step changes neither of its inputs, and gives the same answer twice", () => {
  play({ expects: { step: 1000 }, plays: 40 }, ({ before, input, effects, after, world, reach }) => {
    reach("step");
    assert.deepEqual(step(before, { ...input, now: world.now }), [after, effects]);
  });
});
