/** Pausing and resuming a loop. */
import assert from "node:assert/strict";
import { transcript } from "../../support/world.ts";

transcript("a loop stalls, is resumed fresh, and is stopped in its checks", {}, (w) => {
  w.type("loop!: get to green");
  w.design();
  w.checks(false);
  for (const _ of [1, 2]) {
    w.checkpoint("continue", false, "t0");
    w.finish("");
    if (w.state.loops.run) w.request();
  }
  w.command("/loop-start 1 --fresh");
  w.command("/loop-start");
  w.prepare(null);
  w.request();
  w.checks(false);
  w.tool("loop_designer", { action: "checkpoint", id: 9, status: "done", progress: "x" });
  w.tool("loop_designer", { action: "checkpoint", status: "done", progress: "All good" });
  w.command("/loop-rewind 0");
  w.command("/loop-stop");
  w.checks(true, "t3");
  w.snapshot("t3");
  w.finish("", "aborted");
  assert.deepEqual([w.outcome, w.state.loops.loops[0].iterations.at(-1).snapshot], ["paused", "t3"]);
});
