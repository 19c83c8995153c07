/** Nobody but the user starts a loop, or widens the mode for one. */
import assert from "node:assert/strict";
import { BLUEPRINT, transcript } from "../../support/world.ts";

transcript(
  "a loop asks before it leaves a mode that limits writes, and before an agent starts it",
  { flag: "arch" },
  (w) => {
    for (
      const line of [
        "/loop-draft",
        "/loop-run",
        "/loop-start 4",
        "/loop-start my.yaml --max x",
        "/loop-start 'my loop.yaml'",
        "/loop-rewind 0",
      ]
    ) w.command(line);
    w.command("/loop-run write the docs");
    w.pick(undefined);
    w.command("/loop-run write the docs");
    w.pick(/Stay/);
    w.vet(["The check cannot run."]);
    w.command("/mode plan");
    w.request();
    w.tool("loop_designer", { action: "list" });
    w.tool("loop_designer", { action: "nap" });
    w.tool("loop_designer", BLUEPRINT);
    w.vet(["It is blocked."]);
    w.tool("loop_designer", BLUEPRINT);
    w.vet();
    w.pick(true);
    w.pick(true);
    w.finish();
    w.send({ type: "escape_pressed" });
    assert.deepEqual([w.mode, w.outcome], ["yolo", undefined]);
  },
);
