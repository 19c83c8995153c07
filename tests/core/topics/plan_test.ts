/** A submitted plan, from its first revision to its report. */
import assert from "node:assert/strict";
import { PLAN, transcript } from "../../support/world.ts";

transcript("a plan is revised, approved, ticked and reported", {}, (w) => {
  w.type("plan: add login");
  w.type("ok");
  w.request();
  w.tool("plan", { action: "step", step: 1 });
  w.tool("plan", PLAN);
  w.tool("plan", { ...PLAN, goal: "Login is safe", steps: ["Check the password", "Add the form", "Rate-limit"] });
  w.tool("plan", { action: "submit", goal: "x", steps: [" "] });
  w.tool("plan", { action: "submit" });
  w.tool("plan", { action: "step", step: 1 });
  w.request();
  w.type("go");
  w.finish();
  w.type("ok, but keep it small");
  w.type("Sounds good!");
  w.snapshot("t0");
  w.request();
  for (const step of [1, 1, 4]) w.tool("plan", { action: "step", step });
  w.finish();
  w.send({
    type: "build_checked",
    plan: 2,
    build: {
      changes: [{ path: "docs/login.md", status: "added" }, { path: "src/other.ts", status: "changed" }],
      results: [],
      proofs: [],
    },
  });
  w.command("/plan-review");
  w.pick(/Discard/);
  w.request();
  assert.deepEqual([w.state.approval.plan.ticked, w.state.approval.plan.status], [[1], "closed"]);
});
