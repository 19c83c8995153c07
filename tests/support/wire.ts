/** How each provider's API puts a scripted reply on the wire: the opening of one that never ends, and a whole one. */

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const chunk = (delta, more = {}, finish_reason = null) =>
  data({ id: "c", object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }], ...more });

export const OPENAI = {
  opening: (content) => chunk({ role: "assistant", content }),
  whole({ text, calls, tokens }) {
    const tool_calls = calls?.map(({ id, name, input }, index) => (
      { index, id, type: "function", function: { name, arguments: JSON.stringify(input) } }
    ));
    const usage = { prompt_tokens: tokens - 10, completion_tokens: 10, total_tokens: tokens };
    return chunk({ role: "assistant", content: text, tool_calls }) +
      chunk({}, { usage }, calls ? "tool_calls" : "stop") + "data: [DONE]\n\n";
  },
  objection: () => undefined,
};

const event = (type, fields = {}) => `event: ${type}\n${data({ type, ...fields })}`;
const start = (input_tokens) =>
  event("message_start", {
    message: {
      id: `msg_${crypto.randomUUID()}`,
      type: "message",
      role: "assistant",
      model: "scripted",
      content: [],
      usage: { input_tokens, output_tokens: 0 },
    },
  });
const open = (index, [content_block, delta]) =>
  event("content_block_start", { index, content_block }) + event("content_block_delta", { index, delta });
const words = (text) => [{ type: "text", text: "" }, { type: "text_delta", text }];

export const blocksOf = ({ content }) => typeof content === "string" ? [{ type: "text", text: content }] : content;

export const ANTHROPIC = {
  opening: (text) => start(1) + open(0, words(text)),
  whole({ text, calls, tokens }) {
    const uses = (calls ?? []).map(({ id, name, input }) => [
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]);
    const blocks = [...text ? [words(text)] : [], ...uses];
    return start(tokens - 10) +
      blocks.map((block, index) => open(index, block) + event("content_block_stop", { index })).join("") +
      event("message_delta", {
        delta: { stop_reason: calls ? "tool_use" : "end_turn" },
        usage: { output_tokens: 10 },
      }) +
      event("message_stop");
  },
  /** Why the real API would refuse this request. It takes messages of one role that follow each other as one. */
  objection({ messages }) {
    let owed = [];
    for (const message of messages) {
      const blocks = blocksOf(message);
      for (const { type, text, tool_use_id } of blocks) {
        if (type === "text" && text.trim() === "") return "a text block is empty";
        if (type === "tool_result" && !owed.includes(tool_use_id)) return `${tool_use_id} answers no tool_use`;
        if (type !== "tool_result" && owed.length > 0) return `${owed[0]} is not followed by its tool_result`;
        owed = owed.filter((id) => id !== tool_use_id);
      }
      if (message.role === "assistant") owed = blocks.filter(({ type }) => type === "tool_use").map(({ id }) => id);
    }
    return messages.at(-1).role === "assistant" ? "the last message is the assistant's" : undefined;
  },
};
