/** A plan that is built as a loop. */
import assert from "node:assert/strict";
import { PLAN, transcript } from "../../support/world.ts";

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
