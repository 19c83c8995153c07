/** Rewinding: the points on offer, whose changes are taken back, and what is said afterwards. */
import assert from "node:assert/strict";
import { aftermathOf, markOfRewind, stillConfirmed } from "../../../core/rewind/rewind.ts";
import { storedMarks, wholeTimeline } from "../../../core/rewind/stored_marks.ts";
import { readJournal, spansSince, undoable } from "../../../core/rewind/timeline.ts";
import { writeEntry } from "../../../mod.ts";
import { looping, planned, transcript, World } from "../../support/world.ts";

const mark = (snapshot, by, next, more) => ({ snapshot, by, next, ...more });
const change = (path, status = "changed") => ({ path, status });
const rewound = (from, to, isUndo = false) => markOfRewind(from, { snapshot: to, label: to, isUndo }, [change("a")]);
const MARKS = [
  mark("t0", "user", "agent", { time: 0, point: { moment: "before the loop", about: "Green" } }),
  mark("t1", "agent", "agent", { time: 90_000, point: { moment: "after iteration 1 of loop 1", about: "Some" } }),
  mark("t1", "agent", "user"),
];

transcript("a rewind is picked, listed, confirmed and undone", {}, (w) => {
  const asks = (target, marks = MARKS) => {
    w.command(`/loop-rewind ${target}`);
    w.send({ type: "timeline_read", target, marks });
  };
  asks("", []);
  asks("0");
  w.command("/loop-run x");
  w.design();
  w.checks(false);
  w.command("/loop-rewind 0");
  w.checkpoint("blocked", false, "t1");
  w.finish("");
  w.now = 100_000;
  for (const target of ["undo", "x", "2", "1", ""]) asks(target);
  w.pick(/before the loop/);
  const { to } = w.last("list_rewind");
  const nothing = { present: "t2", target: "t0", changes: [], spared: [], blocked: [], kept: [], lost: [] };
  w.send({ type: "rewind_listed", to, listing: nothing });
  w.send({ type: "rewind_listed", to, listing: { ...nothing, spared: ["NOTES.md"] } });
  const changes = [["a", "changed", "agent"], ["b", "deleted", "agent"], ["c", "added", "both"], [
    "d",
    "deleted",
    "unknown",
  ]]
    .map(([path, status, authors]) => ({ path, status, authors }));
  changes.push({ path: "e", status: "added", authors: "agent", own: true });
  const lost = [{ path: ".env", gone: true }, { path: "local.db", gone: false }];
  w.send({
    type: "rewind_listed",
    to,
    listing: { ...nothing, changes, blocked: ["big.bin"], kept: [".env.bak"], lost },
  });
  w.pick(true);
  for (const [differing, spared] of [[["c"], []], [[], ["NOTES.md"]], [[], []]]) {
    w.send({ type: "rewind_finished", to, undo: "t2", differing, spared });
  }
  asks("UNDO", [...MARKS, rewound("t2", "t0"), mark("t2", "user", "user")]);
  assert.deepEqual(w.last("list_rewind").spans.map(({ rewound }) => rewound), [["a"], []]);
  const undo = w.last("list_rewind").to;
  w.send({ type: "rewind_listed", to: undo, listing: { ...nothing, changes: [changes[2]] } });
  w.pick(true);
  w.send({ type: "rewind_finished", to: undo, undo: "t3", differing: [], spared: [] });
  w.request();
});

Deno.test("spansSince: a span is the agent's or the user's only if both its ends say so", () => {
  const spans = (...marks) =>
    spansSince(marks, "t0", ({ point }) => point).map(({ from, to = "now", by }) => `${from}-${to} ${by}`);
  assert.deepEqual(spans(...MARKS), ["t0-t1 agent", "t1-now user"]);
  assert.deepEqual(spans(...MARKS.slice(0, 2)), ["t0-t1 agent", "t1-now unknown"]);
  assert.deepEqual(spans(MARKS[0], mark("t5", "user", "user")), ["t0-t5 unknown", "t5-now user"]);
  assert.deepEqual(spans(...MARKS, mark("t0", "user", "user")), ["t0-t1 agent", "t1-now user"]);
  assert.deepEqual(spans(mark("t0", "user", "agent"), mark("t0", "agent", "user")), ["t0-now user"]);
  assert.deepEqual(spans(), ["t0-now unknown"]);
});

Deno.test("a rewind does only what was confirmed, and names all that differs afterwards", () => {
  const changes = [change("a"), change("b"), { ...change("own"), own: true }];
  const listing = { changes, spared: ["mine"], blocked: ["big"], kept: ["e.bak"], lost: [{ path: ".env" }] };
  assert.deepEqual(stillConfirmed([change("a"), change("b"), change("new")], listing, [change("b")]), [change("a")]);
  assert.deepEqual(
    aftermathOf(listing, { touched: ["b", "new"], failed: ["b"], remaining: ["b", "mine", "new", "out/x"] }),
    { differing: [".env", "e.bak", "b", "big", "out/x"], spared: ["mine", "own", "new"] },
  );
});

Deno.test("undo goes back through the rewinds, and a rewind to an undo's point is a rewind", () => {
  const next = (...marks) => undoable(marks).map(({ snapshot }) => snapshot);
  assert.deepEqual(next(...MARKS, rewound("a", "t0"), rewound("b", "t1")), ["a", "b"]);
  assert.deepEqual(next(rewound("a", "t0"), rewound("b", "t1"), rewound("c", "b", true)), ["a"]);
  assert.deepEqual(next(rewound("a", "t0"), rewound("c", "a")), ["a", "c"]);
});

Deno.test("a journal's torn line is passed over, and a session's entries stand in for what it lacks", () => {
  assert.deepEqual(readJournal(`\n${JSON.stringify(MARKS[0])}\n{"snap\n{"snapshot":"x"}`), [MARKS[0]]);
  const world = planned();
  world.command("/build --loop");
  world.send({ type: "plan_vetted", faults: [] });
  world.snapshot("p", world.effects.find(({ type }) => type === "take_snapshot"));
  world.prepare();
  world.request();
  world.checks(false);
  world.checkpoint("blocked", false, "t1");
  const rewinds = [{ undo: "u1", to: "t0" }, { undo: "u2", to: "u1" }, { undo: "u3" }].map((each) => ({
    type: "rewind",
    label: "x",
    ...each,
  }));
  const stored = storedMarks([...world.history.map(({ data }) => data), ...rewinds]);
  assert.deepEqual(
    stored.map(({ snapshot, by, next, point }) => `${snapshot} ${by} ${next} ${point?.moment ?? ""}`.trim()),
    [
      "p user agent at the plan's approval",
      "t0 user agent before the loop",
      "t1 agent user after iteration 1 of loop 1",
      "u1 user agent before a rewind",
      "t0 agent user",
      "u2 user agent before an undo",
      "u1 agent user",
      "u3 user agent before a rewind",
    ],
  );
  assert.deepEqual(stored.slice(0, 2).map(({ point }) => point.about), ["Login works", "Login works"]);
  assert.deepEqual([wholeTimeline(stored, []), wholeTimeline(stored, MARKS)], [stored, [stored[0], ...MARKS]]);
});

Deno.test("the files change hands only once there is a point to go back to, and not in a read-only mode", () => {
  const handOvers = (world) => {
    world.effects.length = 0;
    world.request();
    world.finish();
    return world.effects.flatMap(({ type, to }) => type === "hand_over" ? [to] : []);
  };
  assert.deepEqual([handOvers(new World()), handOvers(planned())], [[], []]);
  const [built, looped] = [planned(), looping()];
  built.command("/build");
  looped.command("/loop-stop");
  looped.finish("", "aborted");
  for (const world of [built, looped, new World({ history: looped.history })]) {
    assert.deepEqual(handOvers(world), ["agent", "user"]);
  }
  built.command("/mode ask");
  assert.deepEqual(handOvers(built), []);
});

Deno.test("what snapshots leave out is named once, and Esc ends a snapshot", () => {
  const world = new World();
  const tree = { snapshot: "t", leftOut: [{ path: "big.bin", why: "size" }] };
  for (const _ of [1, 2]) world.send({ type: "snapshot_taken", occasion: { type: "approval", plan: 9 }, tree });
  assert.match(world.shown, /^Snapshots leave these out.*big\.bin \(too large\)\.$/);
  assert.deepEqual(world.send({ type: "escape_pressed" }), []);
  world.request();
  assert.deepEqual(world.send({ type: "escape_pressed" }), [{ type: "cancel_snapshots" }]);
  const stopped = looping();
  stopped.command("/loop-stop");
  assert.deepEqual(stopped.send({ type: "escape_pressed" }), []);
});

Deno.test("a reopened session tells of its last rewind, unless a fresh start came after it", () => {
  const w = new World();
  w.send({ type: "rewind_finished", to: { snapshot: "t0", label: "then" }, undo: "t1", differing: [], spared: [] });
  const isTold = (...more) => {
    const reopened = new World({
      history: [...w.history, ...more.map((entry) => ({ type: "stored", data: writeEntry(entry) }))],
    });
    reopened.request();
    return /put the files back to then/.test(reopened.last("use_context").notices.at(-1)?.text);
  };
  assert.deepEqual(
    [isTold(), isTold({ type: "loop_words", id: 1, text: "x" }), isTold({ type: "cut", after: "gone" })],
    [true, true, false],
  );
});

Deno.test("no rewind begins in a turn, or between two turns of a loop", () => {
  const [talking, checking] = [new World(), looping()];
  talking.request();
  checking.finish();
  for (const w of [talking, checking]) {
    w.command("/loop-rewind 0");
    assert.match(w.last("notify").text, /The agent is at work/);
  }
});
