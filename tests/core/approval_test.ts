import assert from "node:assert/strict";
import { questionIn } from "../../core/approval/reader.ts";
import { readPlanText } from "../../core/approval/reading.ts";
import { readApproval } from "../../mod.ts";
import phrases from "../fixtures/phrases.json" with { type: "json" };

const approves = (text) => ["approval", "build"].includes(readApproval(text).type);
const plans = (text) => readApproval(text).type === "plan";

Deno.test("readApproval: the table in the manual", () => {
  const table = {
    plan: ["plan", "plan: add login", "Plan a login page", "PLAN: is it safe?"],
    build: ["build", "build: the first step only", "Build it!"],
    approval: [
      "ok",
      "go",
      "ok, go",
      "ok, build",
      "sounds good",
      "proceed",
      "go ahead",
      "LGTM!",
      "yes please",
      "👍",
      "👍🏽",
      " Go   AHEAD... ",
      "great, start",
    ],
    near_miss: ["ok, but drop the cache", "ok?", "build is slow", "go to line 40", "continue", "ok thanks"],
    other: [
      "what about edge cases?",
      "not ok",
      "plan.md is stale",
      "Plan B is better",
      "Plan A is better",
      "plan a migration?",
      "",
      "thanks",
    ],
  };
  for (const [type, texts] of Object.entries(table)) {
    assert.deepEqual(texts.filter((text) => readApproval(text).type !== type), [], type);
  }
});

Deno.test("readApproval: approves every plain approval", () => {
  assert.deepEqual(phrases.approvals.filter((text) => !approves(text)), []);
});

Deno.test("readApproval: approves nothing else", () => {
  const more = [
    "don't build yet",
    "build:prod fails",
    "great start",
    "it's fine as it is",
    "build looks good",
    "the build works",
    "build is ok",
    "lgtm, I think",
    "make the plan",
    "please confirm",
    "it works",
    "that's right",
    "ok and",
    "go build ./...",
    "ok :(",
    "~~go ahead~~",
    "ok 👎",
    "I will do it",
    "is it good, go",
    `go ${"on and ".repeat(500)}`,
  ];
  assert.deepEqual([...phrases.others, ...more].filter(approves), []);
});

Deno.test("readApproval: tells asking for a plan from speaking of one", () => {
  assert.deepEqual([phrases.plan_requests.filter((text) => !plans(text)), phrases.not_plan_requests.filter(plans)], [
    [],
    [],
  ]);
});

Deno.test("questionIn: a question about building is told from any other", () => {
  const replies = [
    "Done. See a?b in the URL.",
    "Shall I proceed?",
    "Use Redis? Let me know.",
    "Should I start with A or B?",
  ];
  assert.deepEqual(replies.map(questionIn), ["none", "whether to build", "other", "other"]);
});

Deno.test("readPlanText: reads the Markdown that people write", () => {
  const { plan } = readPlanText(
    "Goal\r\n\r\n**Steps:**\r\n* [x] One\r\n  and more\r\n* [ ] Two\r\n\r\nA remark.\r\n### Tests\r\n+ `npm test`\r\n",
  );
  assert.deepEqual([plan.goal, plan.steps, plan.tests], ["Goal", ["One\nand more", "Two"], ["npm test"]]);
});
