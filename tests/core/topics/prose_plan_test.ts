/** A plan that the agent gave in prose. */
import assert from "node:assert/strict";
import { PLAN, transcript } from "../../support/world.ts";

transcript(
  "a new plan in prose takes the place of one left open, and a mere answer does not",
  { flag: "plan" },
  (w) => {
    w.request();
    w.tool("plan", PLAN);
    w.finish();
    for (const line of ["/mode ask", "/plan"]) w.command(line);
    w.type("go ahead");
    for (const answer of ["It is safe.", "1. Add a logout button"]) {
      w.request();
      w.finish(answer);
      w.command("/plan-save");
    }
    w.type("go");
    assert.match(w.state.approval.plan.text, /logout button/);
  },
);
