/** Switching modes: the picker, the cycle, and where "build" and `/arch-off` lead. */
import assert from "node:assert/strict";
import { transcript } from "../../support/world.ts";

transcript(
  "build goes back to the last working mode that was named or worked in",
  { config: "plan:\n  model: strong\n" },
  (w) => {
    w.command("/mode");
    w.pick(/^code/);
    w.command("/arch-off");
    w.send({ type: "cycle_pressed" });
    w.send({ type: "cycle_pressed" });
    w.send({ type: "subagents_found", missing: ["blitz"], named: false });
    w.send({ type: "cycle_pressed" });
    w.command("/arch-off");
    w.command("/plan add login");
    w.send({ type: "model_selected", model: { thinking: "high" } });
    w.command("/mode build");
    w.command("/mode orchestrator");
    w.send({ type: "subagents_found", obstacle: "There is no subagent tool.", missing: [], named: true });
    w.send({ type: "subagents_found", missing: ["blitz"], named: true });
    w.pick(true);
    w.command("/mode nonsense");
    assert.equal(w.mode, "orchestrator");
  },
);
