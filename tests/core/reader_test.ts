/** How strongly words approve. The phrases are model-written. */
import assert from "node:assert/strict";
import { questionIn } from "../../core/approval/reader.ts";
import { readApproval } from "../../mod.ts";

Deno.test("readApproval: an approval is as strong as its strongest phrase", () => {
  const table = {
    yes: ["ok", "sounds good, thanks"],
    go: ["go ahead", "yes, proceed", "I have read it all. Go ahead."],
    build: ["implement it", "ok, go ahead and implement the plan"],
  };
  for (const [strength, texts] of Object.entries(table)) {
    for (const text of texts) assert.deepEqual(readApproval(text), { type: "approval", strength }, text);
  }
});

Deno.test("readApproval: an order after a condition is a near miss, and mere praise there is not", () => {
  assert.equal(readApproval("drop the cache first, go ahead").type, "near_miss");
  assert.equal(readApproval("the old cache looks good").type, "other");
});

Deno.test("questionIn: one other question among several makes a yes unclear", () => {
  assert.equal(questionIn("Does this look good? Shall I proceed?"), "whether to build");
  assert.equal(questionIn("Do you use Redis? Shall I proceed?"), "other");
});
