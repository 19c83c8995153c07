/** A session with nobody at the keyboard. */
import assert from "node:assert/strict";
import { PLAN, readConfig, transcript, writing } from "../../support/world.ts";

transcript("with no UI nothing is asked, and nothing widens", { hasUI: false, flag: "ask" }, (w) => {
  w.type("build it");
  w.type("plan: x");
  w.request();
  w.call(writing("a.ts"));
  w.tool("request_mode_switch", { mode: "yolo" });
  w.tool("questionnaire", { questions: [{ question: "?" }] });
  w.tool("plan", PLAN);
  w.finish();
  w.type("go");
  for (const line of ["/mode", "/plan-review", "/loop-run x", "/build it", "/mode yolo", "/mode allow rm"]) {
    w.command(line);
  }
  w.send({ type: "config_read", read: readConfig("auto_mode_switch: true"), asked: false });
  w.send({ type: "file_exists", save: { path: "PLAN.md", text: "x" } });
  w.send({
    type: "rewind_listed",
    to: { snapshot: "t", label: "then" },
    listing: {
      changes: [{ path: "a", status: "added", authors: "agent" }],
      spared: [],
      blocked: [],
      kept: [],
      lost: [],
    },
  });
  assert.deepEqual([w.mode, w.dialogs], ["plan", []]);
});
