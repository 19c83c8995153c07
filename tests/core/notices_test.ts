/** Hidden notices stay where they were sent, and come again only when they have left the context. */
import assert from "node:assert/strict";
import { CONTEXT, cutFrom, INITIAL_CONTEXT } from "../../core/notices/reducer.ts";

const messages = (keys) => [...keys].map((key) => ({ key, role: "other" }));

Deno.test("a notice keeps its place, and is sent again once its message is gone", () => {
  let state = INITIAL_CONTEXT;
  const sent = (keys, notices) => {
    const [next, effects] = CONTEXT.notices_gathered(state, { id: "1", messages: messages(keys), notices });
    state = next;
    return effects.at(-1).notices.map(({ after, text }) => `${after} ${text}`);
  };
  const [mode, task] = [{ key: "plan", text: "Mode" }, { key: "1", text: "Task", known: true }];
  assert.deepEqual(sent("a", { mode }), ["0 Mode"]);
  assert.deepEqual(sent("ab", { mode, task }), ["0 Mode"]);
  assert.deepEqual(sent("abc", { mode, task }), ["0 Mode"]);
  assert.deepEqual(sent("cd", { mode, task }), ["1 Mode\n\nTask"]);
});

Deno.test("cutFrom counts the summarised messages that a fresh start had cut", () => {
  const cut = (cutAfter) => cutFrom({ cutAfter }, messages("abc"), messages("de"));
  assert.deepEqual([undefined, "b", "d"].map(cut), [0, 2, 3]);
});
