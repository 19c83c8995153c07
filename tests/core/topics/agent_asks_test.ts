/** The two tools with which the agent asks the user something. */
import assert from "node:assert/strict";
import { transcript } from "../../support/world.ts";

transcript("the agent asks for a mode, and asks questions", { flag: "ask" }, (w) => {
  for (const mode of ["nope", "ask", "code"]) w.tool("request_mode_switch", { mode, reason: "To edit" });
  w.pick(false);
  w.tool("request_mode_switch", { mode: "build", reason: "To edit" });
  w.pick(true);
  w.tool("questionnaire", { questions: [] });
  w.tool("questionnaire", { questions: [{}] });
  w.tool("questionnaire", { questions: [{ question: "Which?", options: ["A"] }, { question: "Why?" }] });
  w.pick(/Type/);
  w.pick("B");
  w.pick(undefined);
  assert.equal(w.mode, "yolo");
  assert.match(w.last("tool_answer").text, /A: B\n.*\nA: \(the user dismissed/);
});
