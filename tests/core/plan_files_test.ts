/** A plan's file: loading, saving, ticking, and whose edits count. */
import assert from "node:assert/strict";
import { digestOf, keptTicks } from "../../core/approval/plan.ts";
import { readPlanFile } from "../../core/approval/reading.ts";
import { planOf, saidBy, typesOf } from "../support/plans.ts";
import { PLAN, planned, World } from "../support/world.ts";

const PATH = "/project/PLAN.md";
const TEXT = "# Sums\n- [x] Read\n- [ ] Fix\n- [ ] Tell\n\n## Tests\n- `npm test`\n";
const WEAKER = TEXT.replace("npm test", "true");

const load = (world, build, text = TEXT, path = PATH) =>
  world.send({ type: "plan_loaded", path, reading: readPlanFile("PLAN.md", text), build });
const read = (world, by, text, path = PATH) =>
  world.send({ type: "plan_file_read", path, reading: readPlanFile("PLAN.md", text), by });

/** A session that has begun to build the file, and rests. */
function building(text = TEXT) {
  const world = new World();
  load(world, {}, text);
  world.snapshot("t0");
  world.request();
  world.finish();
  read(world, "agent", text);
  return world;
}

function save(world, line = "/plan-save") {
  const [{ plan }] = world.command(line);
  world.send({ type: "plan_saved", path: PATH, plan, seen: plan });
}

Deno.test("readPlanFile: names what is wrong with a file", () => {
  const longest = "- [ ] a".padEnd(50_000, "a");
  assert.equal(readPlanFile("a.md", longest).plan.steps.length, 1);
  assert.match(readPlanFile("a.md", `${longest}a`), /^a\.md is over 50000 characters/);
  assert.match(readPlanFile("a.md", undefined), /^There is no file a\.md/);
  assert.match(readPlanFile("a.md", "-\0 \0[\0"), /not UTF-8/);
  assert.match(readPlanFile("a.md", "Only words"), /has no steps/);
});

Deno.test("keptTicks: steps with the same text keep their own ticks", () => {
  assert.deepEqual(keptTicks(["a", "b", "a"], [2, 3], ["b", "a", "c", "a"]), [1, 4]);
  assert.deepEqual(keptTicks(["a"], [1], ["a", "a"]), [1]);
  assert.deepEqual(keptTicks(["a", "a"], [1], ["a"]), []);
  assert.deepEqual(keptTicks(["a", "a"], [1, 2], ["a"]), [1]);
});

Deno.test("digestOf: ticks and spacing do not count, and every word does", () => {
  const digest = (text) => digestOf(readPlanFile("", text).plan);
  assert.equal(digest(TEXT), digest(TEXT.replace("[ ]", "[X]").replace("[x]", "[-]").replaceAll("\n", "\r\n\r\n")));
  assert.notEqual(digest(TEXT), digest(`${TEXT}\nBe brief.`));
});

Deno.test("naming a file in /build approves it, with its ticks, and says what was found", () => {
  const world = planned();
  assert.match(
    saidBy(load(world, {})),
    /^Plan approved, with 3 steps and the test `npm test`\. Building in yolo mode\.$/,
  );
  assert.deepEqual([planOf(world).status, planOf(world).ticked, world.mode], ["approved", [1], "yolo"]);
  assert.equal(world.last("prompt").text, "Build the approved plan.");
});

Deno.test("a command that is not run is named at the review, at the approval and in the report", () => {
  const text = `${TEXT}- \`hurl a.hurl\`\n`;
  const advice = /but not run: `hurl a\.hurl`\. To have a command run, .*`sh test`/;
  const world = new World();
  assert.match(saidBy(load(world, undefined, text)), advice);
  assert.match(saidBy(new World({ history: world.history }).command("/build")), advice);
  assert.match(saidBy(load(new World(), {}, text)), advice);
  const report = building(text).send({ type: "build_checked", plan: 1, build: { results: [], proofs: [] } });
  assert.match(saidBy(report), /but not run: `hurl a\.hurl`\.\n/);
});

Deno.test("a faulty file, or a running agent, changes nothing", () => {
  const world = planned();
  assert.match(saidBy(load(world, {}, "Only words")), /has no steps/);
  world.request();
  assert.match(saidBy(load(world, {})), /still running/);
  assert.match(saidBy(load(world)), /still running/);
  assert.deepEqual([planOf(world).goal, planOf(world).status, world.mode], [PLAN.goal, "pending", "plan"]);
});

Deno.test("a file under review is shown and not approved", () => {
  const [world, bare] = [new World(), new World({ hasUI: false })];
  for (const each of [world, bare]) {
    assert.match(saidBy(load(each)), /The plan has 3 steps and the test `npm test`\.\n\nTo approve, say "build"/);
    assert.equal(planOf(each).status, "pending");
  }
  assert.deepEqual([world.dialogs.length, bare.dialogs.length], [1, 0]);
  assert.equal(bare.shown.match(/# Sums/g).length, 1);
});

Deno.test("the same file keeps its baseline when it is loaded again, and another starts anew", () => {
  const world = building();
  load(world, {});
  world.snapshot("t1");
  assert.equal(planOf(world).baseline, "t0");
  world.request();
  world.finish();
  load(world, {}, TEXT, "/project/other.md");
  world.snapshot("t2");
  assert.equal(planOf(world).baseline, "t2");
});

Deno.test("a tick names its step in the file by its text and its place among its like", () => {
  const world = building("- [ ] Check\n- [ ] Fix\n- [ ] Check\n- [ ] Check");
  world.tool("plan", { action: "step", step: 3 });
  assert.deepEqual(world.last("tick_file").step, { text: "Check", occurrence: 2 });
  assert.ok(!typesOf(world.tool("plan", { action: "step", step: 3 })).includes("tick_file"));
});

Deno.test("anyone's tick in the file counts, and only the user takes one away", () => {
  const world = building();
  const swapped = TEXT.replace("[x] Read", "[ ] Read").replace("[ ] Tell", "[x] Tell");
  read(world, "agent", swapped);
  assert.deepEqual(planOf(world).ticked, [1, 3]);
  read(world, "user", swapped);
  assert.deepEqual(planOf(world).ticked, [3]);
  assert.deepEqual(read(world, "user", swapped), []);
  assert.deepEqual(read(world, "user", WEAKER, "/project/other.md"), []);
});

Deno.test("the agent's ticks count although it has written notes in the file", () => {
  const ticked = TEXT.replace("[ ] Fix", "[x] Fix");
  for (const text of [`${ticked}\n## Status\nHalf`, ticked.replace("Fix", "Fix (done)"), `- [x] More\n\n${ticked}`]) {
    const world = building();
    read(world, "agent", text);
    read(world, "user", text);
    assert.deepEqual([planOf(world).ticked, planOf(world).steps], [[1, 2], ["Read", "Fix", "Tell"]]);
  }
});

Deno.test("a rewind unticks the file too, but not what it came with", () => {
  const world = building();
  world.tool("plan", { action: "step", step: 2 });
  world.send({ type: "rewind_finished", to: { snapshot: "t0", label: "then" }, undo: "t1", differing: [], spared: [] });
  const { step, undone } = world.last("tick_file");
  assert.deepEqual([planOf(world).ticked, step.text, undone], [[1], "Fix", true]);
});

Deno.test("a file without checkboxes takes no tick away", () => {
  const text = "## Steps\n1. Fix\n2. Tell";
  const world = building(text);
  world.tool("plan", { action: "step", step: 1 });
  read(world, "user", text);
  assert.deepEqual(planOf(world).ticked, [1]);
});

Deno.test("the user's edit is the plan, and is approved only if the plan was", () => {
  const world = building();
  assert.match(saidBy(read(world, "user", WEAKER)), /^You edited PLAN\.md/);
  const { status, tests, baseline } = planOf(world);
  assert.deepEqual([status, tests, baseline], ["approved", ["true"], "t0"]);
  assert.doesNotMatch(world.shown, /earlier plan|To approve/);

  const reviewing = new World();
  load(reviewing);
  read(reviewing, "user", WEAKER);
  assert.deepEqual([planOf(reviewing).status, planOf(reviewing).tests], ["pending", ["true"]]);
});

Deno.test("the agent's edit changes nothing, and a later edit of that file needs approval", () => {
  const world = building();
  assert.match(saidBy(read(world, "agent", WEAKER)), /changed while the agent was working/);
  assert.equal(saidBy(read(world, "user", WEAKER)), "");
  assert.deepEqual(planOf(world).tests, ["npm test"]);
  assert.match(saidBy(read(world, "user", `${WEAKER}\nMine.`)), /^PLAN\.md has changed/);
  world.type("go");
  assert.equal(planOf(world).status, "pending");
  world.type("build");
  assert.equal(planOf(world).status, "approved");
});

Deno.test("a file that is put back is trusted again", () => {
  const world = building();
  read(world, "agent", WEAKER);
  assert.equal(saidBy(read(world, "user", TEXT)), "");
  read(world, "user", WEAKER);
  assert.equal(planOf(world).status, "approved");
});

Deno.test("a file that is gone is told of once, and is trusted later unless the agent removed it", () => {
  for (const [by, status] of [["user", "approved"], ["agent", "pending"]]) {
    const world = building();
    assert.match(saidBy(read(world, by, undefined)), /There is no file PLAN\.md\. The plan stays as it was/);
    assert.equal(saidBy(read(world, "user", undefined)), "");
    read(world, "user", WEAKER);
    assert.equal(planOf(world).status, status);
  }
});

Deno.test("an edit from while the session was closed needs approval, and a later one does not", () => {
  const { history } = building();
  const [changed, same] = [new World({ history }), new World({ history })];
  read(same, "user", TEXT);
  for (const world of [changed, same]) read(world, "user", WEAKER);
  assert.deepEqual([planOf(changed).status, planOf(same).status], ["pending", "approved"]);
});

Deno.test("the file is read after any turn, but only a finished one is reported on", () => {
  for (const how of ["aborted", "finished"]) {
    const world = building();
    world.request();
    world.tool("plan", { action: "step", step: 2 });
    assert.ok(typesOf(world.finish("", how)).includes("read_plan_file"));
    assert.ok(!typesOf(read(world, "user", TEXT)).includes("check_build"));
    assert.equal(typesOf(read(world, "agent", TEXT)).includes("check_build"), how === "finished");
  }
});

Deno.test("a saved plan is tied to its file, and a revision says that the file is behind", () => {
  const world = planned();
  world.send({ type: "plan_saved", path: PATH, plan: "another", seen: "another" });
  assert.equal(planOf(world).file, undefined);
  save(world);
  world.tool("plan", PLAN);
  assert.doesNotMatch(world.last("tool_answer").shown, /earlier plan|The plan has/);
  world.tool("plan", { ...PLAN, steps: ["Add the form"] });
  assert.match(world.last("tool_answer").shown, /`PLAN\.md` still has the earlier plan/);
});

Deno.test("/plan-save writes the ticks, by default to the plan's own file", () => {
  const world = new World();
  load(world, {}, TEXT, "/project/docs/tasks.md");
  const [{ path, ticked }] = world.command("/plan-save");
  assert.deepEqual([path, ticked], ["docs/tasks.md", [1]]);
  assert.equal(world.command("/plan-save a.md")[0].path, "a.md");
});

Deno.test("a saved plan in prose keeps its file only if it is approved as it was saved", () => {
  for (const [more, path] of [[[], PATH], [["3. And more"], undefined]]) {
    const world = new World();
    world.command("/plan");
    world.request();
    world.finish("1. Fix\n2. Tell");
    world.send({ type: "plan_saved", path: "/project/other.md", plan: "another", seen: "another" });
    assert.equal(world.state.approval.proseFile, undefined);
    save(world);
    for (const text of more) world.request(), world.finish(text);
    world.command("/build");
    assert.equal(planOf(world).file?.path, path);
  }
});
