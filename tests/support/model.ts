/**
 * A scripted model on loopback, which speaks OpenAI's Chat Completions and Anthropic's Messages. It plays its replies in
 * order, and keeps every request.
 */
import { ANTHROPIC, OPENAI } from "./wire.ts";

export const say = (text, more = {}) => ({ text, ...more });
export const call = (name, input, more = {}) => ({ calls: [{ name, input }], ...more });
export const together = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });
export const bash = (command, more) => call("bash", { command, ...more });
export const write = (path, content = "changed\n") => call("write", { path, content });
export const edit = (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] });
export const failure = (status, message) => ({ status, message });
/** Starts a reply and never finishes it. */
export const hang = () => ({ hangs: true });

export const submit = (plan = {}) =>
  call("plan", {
    action: "submit",
    goal: "add() adds",
    steps: ["Fix the operator in src/add.js", "Mention it in README.md"],
    files: ["src/add.js", "README.md"],
    tests: ["node --test"],
    risks: ["Callers may rely on the bug"],
    ...plan,
  });
export const tick = (step) => call("plan", { action: "step", step });
export const save = (blueprint = {}) =>
  call("loop_designer", {
    action: "save",
    objective: "The tests pass",
    stateModel: "What has been tried",
    iterationPrompt: "Fix one failure",
    verification: ["node --test"],
    reflectionCadence: "After every second failure",
    stopRules: ["A test looks wrong"],
    nextPrompt: "Look at src/add.js",
    autoStart: true,
    ...blueprint,
  });
export const checkpoint = (status, progress = "Some work", nextPrompt = "Keep at it") =>
  call("loop_designer", { action: "checkpoint", status, progress, nextPrompt });

export function textOf({ content }) {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? textOf(part)).join("\n");
}

export class Model {
  script = [];
  /** The agent's requests. Those for a compaction's summary are counted apart. */
  requests = [];
  summaries = [];
  summary = say("A summary of earlier work.");
  /** The reply once the script has run out. */
  otherwise = say("(unscripted)");
  #calls = 0;
  #hanging = new Set();
  #server = Deno.serve({
    hostname: "127.0.0.1",
    port: 0,
    onListen() {},
    onError: () => new Response("", { status: 500 }),
  }, (request) => this.#serve(request));

  get url() {
    return `http://127.0.0.1:${this.#server.addr.port}/v1`;
  }

  /** A reply may be a function of the request. */
  plays(...replies) {
    this.script.push(...replies);
  }

  /** All the text of a request, by default the last. */
  text(index = -1) {
    return this.requests.at(index).messages.map(textOf).join("\n");
  }

  /** What a request added to the one before it. */
  news(index = -1) {
    const { messages } = this.requests.at(index);
    return messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1).map(textOf).join("\n");
  }

  async close() {
    for (const controller of this.#hanging) controller.close();
    await this.#server.shutdown();
  }

  async #serve(request) {
    const body = await request.json().catch(() => undefined);
    if (!body) return new Response("", { status: 400 });
    const wire = new URL(request.url).pathname.endsWith("/messages") ? ANTHROPIC : OPENAI;
    const objection = wire.objection(body);
    if (objection) return Response.json({ error: { message: objection } }, { status: 400 });
    const isSummary = /summariz/i.test(textOf(body.system ? { content: body.system } : body.messages[0])) &&
      !body.tools?.length;
    (isSummary ? this.summaries : this.requests).push(body);
    const next = isSummary ? this.summary : this.script.shift() ?? this.otherwise;
    const reply = typeof next === "function" ? await next(body) : next;
    if (reply.status) return Response.json({ error: { message: reply.message } }, { status: reply.status });

    const headers = { "content-type": "text/event-stream" };
    if (reply.cut) {
      const start = (controller) => controller.enqueue(new TextEncoder().encode(wire.opening("Hal")));
      return new Response(new ReadableStream({ start, pull: (controller) => controller.error("cut") }), { headers });
    }
    if (reply.hangs) {
      let held;
      const start = (controller) => {
        this.#hanging.add(held = controller);
        controller.enqueue(new TextEncoder().encode(wire.opening("Thinking")));
      };
      return new Response(new ReadableStream({ start, cancel: () => void this.#hanging.delete(held) }), { headers });
    }
    const calls = reply.calls?.map((each) => ({ id: `call_${++this.#calls}`, ...each }));
    return new Response(wire.whole({ text: reply.text, calls, tokens: reply.tokens ?? 1000 }), { headers });
  }
}
