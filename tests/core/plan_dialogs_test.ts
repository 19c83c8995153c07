/** The dialogs of `/plan-review`. */
import assert from "node:assert/strict";
import { planOf, saidBy, toldNext } from "../support/plans.ts";
import { looping, PLAN, planned, World } from "../support/world.ts";

function reviewing(plan = {}, ...picks) {
  const world = planned();
  world.tool("plan", { ...PLAN, ...plan });
  world.command("/plan-review");
  for (const pick of picks) world.pick(pick);
  return world;
}

const choices = (world) => world.dialogs.at(-1).choices;

Deno.test("comments stay with their steps through a drop, and go out as one message", () => {
  const steps = ["One", "Two", "Three"];
  const world = reviewing(
    { steps },
    /a step/,
    /Two/,
    /Comment/,
    " Why? ",
    /One/,
    /Comment/,
    " ",
    /Three/,
    /Comment/,
    "No",
  );
  assert.deepEqual(choices(world), ["· 1. One", "· 2. (commented) Two", "· 3. (commented) Three", "Back"]);
  for (const pick of [/One/, /Drop/, /Send 2 comments/]) world.pick(pick);
  assert.deepEqual(planOf(world).steps, ["Two", "Three"]);
  assert.match(world.last("prompt").text, /\n- Step 1 \(Two\): Why\?\n- Step 2 \(Three\): No\n/);
  assert.match(toldNext(world), /The user edited the plan/);
});

Deno.test("a step is ticked and unticked", () => {
  const world = reviewing({}, /a step/, /2\./, /Tick it/);
  assert.deepEqual([planOf(world).ticked, choices(world)[1]], [[2], "✓ 2. Check the password"]);
  for (const pick of [/2\./, /Untick/]) world.pick(pick);
  assert.deepEqual(planOf(world).ticked, []);
});

Deno.test("a long plan's steps come ten at a time, and a tick stays on its page", () => {
  const world = reviewing({ steps: Array.from({ length: 21 }, (_, i) => `Do ${i + 1}`) }, /a step/);
  assert.deepEqual(choices(world).slice(9), ["· 10. Do 10", "Later steps", "Back"]);
  for (const pick of [/Later/, /20\./, /Tick/]) world.pick(pick);
  assert.deepEqual(choices(world).slice(9), ["✓ 20. Do 20", "Later steps", "Earlier steps", "Back"]);
  world.pick(/Later/);
  assert.deepEqual(choices(world), ["· 21. Do 21", "Earlier steps", "Back"]);
});

Deno.test("the chosen mode builds", () => {
  assert.equal(reviewing({}, /the mode/, /^code/, /^Build$/).mode, "code");
});

Deno.test("closing and discarding end the plan, and say which", () => {
  for (const [pick, said] of [[/Close/, "The plan is closed as done."], [/Discard/, "The plan is discarded."]]) {
    const world = reviewing();
    assert.equal(saidBy(world.pick(pick)), said);
    assert.equal(planOf(world).status, "closed");
  }
});

Deno.test("an edit that is refused leaves the plan, and puts the text in the editor", () => {
  for (const [text, why] of [["a".repeat(50_001), /is over/], ["Only words", /has no steps/], ["", /is empty/]]) {
    const world = reviewing({}, /Edit/);
    assert.match(saidBy(world.pick(text)), why);
    assert.deepEqual([planOf(world).id, world.last("set_editor")?.text ?? ""], [2, text]);
  }
  const world = reviewing({}, /Edit/);
  world.pick(planOf(world).text);
  assert.deepEqual([planOf(world).id, choices(world)[0]], [2, "Build"]);
  world.pick(/Edit/);
  assert.equal(saidBy(world.pick(undefined)), "");
});

Deno.test("a dialog about an earlier revision does nothing", () => {
  for (const [picks, last] of [[[], /^Build$/], [[], /Discard/], [[/Edit/], "1. Mine"]]) {
    const world = reviewing({}, ...picks);
    world.tool("plan", { ...PLAN, steps: ["Other"] });
    assert.match(saidBy(world.pick(last)), /has changed since that dialog opened/);
    assert.deepEqual([planOf(world).status, planOf(world).steps], ["pending", ["Other"]]);
    assert.equal(world.last("set_editor")?.text, typeof last === "string" ? last : undefined);
  }
});

Deno.test("no dialog opens with no UI, or while the agent or a loop runs", () => {
  assert.match(saidBy(planned({ hasUI: false }).command("/plan-review")), /^# Login works/);
  const [busy, loop] = [planned(), looping()];
  busy.request();
  loop.tool("plan", PLAN);
  loop.finish();
  for (const world of [busy, loop]) assert.match(saidBy(world.command("/plan-review")), /still running/);
});

Deno.test("an answer without steps can be edited, and offers no step to choose", () => {
  const world = new World();
  world.command("/plan");
  world.request();
  world.finish("I would change the sign.");
  world.command("/plan-review");
  assert.ok(!choices(world).some((label) => /a step/.test(label)));
  for (const pick of [/Edit/, "Change it twice."]) world.pick(pick);
  assert.equal(planOf(world).text, "Change it twice.");
});

Deno.test("an edit is numbered anew and its checkboxes count, but a drop does not bring a tick back", () => {
  const world = reviewing({}, /Edit/, "## Steps\n1. [x] One\n3. [ ] Two\n4. [ ] Three");
  assert.deepEqual([planOf(world).text, planOf(world).ticked], ["## Steps\n1. [x] One\n2. [ ] Two\n3. [ ] Three", [1]]);
  for (const pick of [/a step/, /One/, /Untick/, /Three/, /Drop/]) world.pick(pick);
  assert.deepEqual([planOf(world).steps, planOf(world).ticked], [["One", "Two"], []]);
});

Deno.test("an edit that is read after the plan has changed does not replace it", () => {
  const world = reviewing();
  const reading = { plan: planOf(world), ticked: [] };
  assert.match(saidBy(world.send({ type: "plan_read", purpose: { type: "edit", plan: 1 }, reading })), /has changed/);
});
