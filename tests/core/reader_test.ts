/** How strongly words approve. The phrases are model-written. */
import assert from "node:assert/strict";
import { questionIn } from "../../core/approval/reader.ts";
import { readApproval } from "../../mod.ts";
import phrases from "../fixtures/phrases.json" with { type: "json" };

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

Deno.test("readApproval: a plain yes in another language approves, and nothing else in it does", () => {
  for (const [language, { approvals, others }] of Object.entries(phrases.languages)) {
    const approved = [...approvals, ...others].filter((text) => /approval|rider/.test(readApproval(text).type));
    assert.deepEqual(approved, approvals, language);
  }
  const table = {
    yes: "sí|sim|oui|ja|да|好的|沒問題|はい|네|好的👍",
    go:
      "adelante|pode seguir|vas-y|leg los|давай|开始吧|進めてください|それでよろしくお願いいたします|계획대로 진행해 주세요|네, 진행해 주세요",
    build: "aprobado|pode implementar|je valide|bitte umsetzen|одобряю|按计划执行|実装してください|승인합니다",
  };
  for (const [strength, texts] of Object.entries(table)) {
    for (const text of texts.split("|")) assert.deepEqual(readApproval(text), { type: "approval", strength }, text);
  }
  for (const text of ["ja, aber", "好的，但是先等等", "はい、でも待って"]) {
    assert.equal(readApproval(text).type, "near_miss", text);
  }
  assert.notEqual(readApproval("可以".repeat(20)).type, "approval");
});

Deno.test("readApproval: an instruction after a clear approval is a rider", () => {
  const notes = {
    "looks good. commit after each step": "commit after each step",
    "go ahead, and use pnpm": "use pnpm",
    "Sounds good, go ahead! Keep src/a.ts small, please": "Keep src/a.ts small, please",
    "LGTM\nbut don't push": "don't push",
    "implement it and run the tests": "run the tests",
    "perfect - let me know when you're done": "let me know when you're done",
  };
  for (const [text, note] of Object.entries(notes)) assert.deepEqual(readApproval(text), { type: "rider", note });
  const misses = [
    "ok, but drop the cache",
    "looks good. wait for my review",
    "looks good, but use a queue",
    "looks good. use a queue instead",
    "looks good. keep planning",
    "looks good. run it by me first",
    "go ahead, commit if the tests pass",
    "go ahead. use pnpm?",
    "go ahead :( use pnpm",
    "go ahead and push to main",
    "ok, use Redis",
    "lgtm, test",
    "lgtm, commit is broken",
    `lgtm, use ${"a b ".repeat(20)}`,
    `lgtm, use ${"ab".repeat(200)}`,
    "go() lgtm, use pnpm",
  ];
  assert.deepEqual(misses.filter((text) => readApproval(text).type !== "near_miss"), []);
});

Deno.test("questionIn: knows questions in other scripts", () => {
  const questions = [
    "要用缓存吗？请告诉我。",
    "要用缓存吗?请告诉我",
    "Redisを使いますか。",
    "¿Usamos Redis?",
    "« Redis ?»",
    "캐시를 쓸까요?",
  ];
  assert.deepEqual(questions.map(questionIn), questions.map(() => "other"));
  assert.equal(questionIn("计划如下。"), "none");
});
