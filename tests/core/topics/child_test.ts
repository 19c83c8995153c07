/** A subagent, which inherits the limits of its parent. */
import assert from "node:assert/strict";
import { BLUEPRINT, readConfig, SITE, transcript, writing } from "../../support/world.ts";

transcript("a child stays under its parent's ceiling", {
  hasUI: false,
  isChild: true,
  ceilings: [{ mode: readConfig().config.modes[1], site: SITE }],
}, (w) => {
  w.type("loop!: build it");
  w.request();
  w.command("/mode yolo");
  w.call(writing("a.ts"));
  w.tool("loop_designer", BLUEPRINT);
  w.command("/loop-run x");
  assert.deepEqual([w.last("verdict").verdict.type, w.state.loops.loops], ["block", []]);
});
