/** A plan that is built as a loop. */
import assert from "node:assert/strict";
import { PLAN, planned, transcript } from "../../support/world.ts";

transcript("one approval runs the plan as a loop, and the loop's end closes it", { flag: "plan" }, (w) => {
  w.request();
  w.tool("plan", PLAN);
  w.command("/build --loop");
  w.finish();
  w.command("/build --loop keep it small");
  w.prepare();
  w.request();
  w.checks(false);
  w.tool("plan", PLAN);
  w.checkpoint("done", true, "t1");
  w.prove();
  w.finish("");
  assert.deepEqual([w.outcome, w.last("check_build").plan], ["done", 1]);
});

function building(options) {
  const w = planned();
  w.command(`/build --loop ${options}`);
  w.send({ type: "plan_vetted", faults: [] });
  w.snapshot("t0", w.effects.find(({ type }) => type === "take_snapshot"));
  w.prepare();
  w.request();
  w.checks(false);
  w.tool("plan", { action: "step", step: 1 });
  return w;
}

Deno.test("a done with open steps goes back once if an iteration is left, and the report names them", () => {
  for (const max of [1, 5]) {
    const w = building(`--max ${max} --report r.json`);
    w.checkpoint("done", true, "t1");
    if (max > 1) {
      w.finish("");
      assert.match(w.last("prompt").text, /These steps of the plan are not ticked: 2\. /);
      w.request();
      w.finish("It is all there.");
      w.checks(true, "t1");
    }
    w.prove();
    if (w.inTurn) w.finish("");
    w.report();
    assert.match(w.last("print").text, /^Loop 1 done[^]*not ticked:\n {2}2\. Check the password\n/);
    assert.deepEqual(JSON.parse(w.last("save_file").text).openSteps, [{ step: 2, text: "Check the password" }]);
  }
});

Deno.test("a loop that is resumed after its plan was revised runs the new tests too, under the guard", () => {
  const w = building("--max 1");
  w.checkpoint("continue", false, "t1");
  w.finish("");
  w.request();
  w.tool("plan", { ...PLAN, tests: ["npm test", "npm run lint"] });
  w.finish();
  w.command("/build");
  w.command("/loop-start");
  assert.deepEqual(
    w.last("vet_checks").checks,
    ["npm test", "npm run lint"].map((command) => ({ command, guarded: true })),
  );
  assert.match(w.shown, /The plan has been revised since this loop began/);
});
