/** Designing a loop that is started later. */
import assert from "node:assert/strict";
import { BLUEPRINT, transcript } from "../../support/world.ts";

transcript("a design keeps its options and baseline through a question, but not through a stop", {}, (w) => {
  for (const how of ["aborted", "finished"]) {
    w.command("/loop-run --max 9 --check make x");
    w.prepare("t0");
    w.send({ type: "turn_ended", how });
    w.tool("loop_designer", { ...BLUEPRINT, autoStart: false });
    w.vet();
  }
  w.command("/loop-list");
  w.command("/loop-start");
  w.prepare("later");
  w.request();
  w.checks(false);
  w.checkpoint("done", true, "t1");
  assert.deepEqual([w.last("prove").from, w.state.loops.loops[1].options.max], ["t0", 9]);
});
