/** Drives real Pi over RPC, as a user's front end would. */
import assert from "node:assert/strict";
import { sleep, until } from "./machine.ts";
import { say, textOf } from "./model.ts";

const DIALOGS = ["select", "confirm", "input", "editor"];

export class Rpc {
  events = [];
  /** Answers for the coming dialogs: a boolean, a text, a pattern for an option, or a function. Others are dismissed. */
  answers = [];
  stderr = "";
  #ids = 0;
  #pending = new Map();

  constructor(child, model) {
    this.child = child;
    this.model = model;
    let rest = "";
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text) => this.stderr += text);
    child.stdout.setEncoding("utf8").on("data", (text) => {
      const lines = (rest + text).split("\n");
      rest = lines.pop();
      for (const line of lines) this.#receive(JSON.parse(line));
    });
    this.exited = new Promise((resolve) => child.on("exit", resolve));
    this.exited.then(() =>
      this.#pending.forEach((settle) => settle({ success: false, error: `Pi exited: ${this.stderr}` }))
    );
  }

  async #receive(event) {
    if (event.type === "response") return this.#pending.get(event.id)?.(event);
    if (event.type !== "message_update") this.events.push(event);
    if (!DIALOGS.includes(event.method)) return;
    const next = this.answers.shift();
    const answer = typeof next === "function" ? await next(event) : next;
    const value = answer instanceof RegExp ? event.options.find((option) => answer.test(option)) : answer;
    const reply = value === undefined
      ? { cancelled: true }
      : typeof value === "boolean"
      ? { confirmed: value }
      : { value };
    this.child.stdin.write(`${JSON.stringify({ type: "extension_ui_response", id: event.id, ...reply })}\n`);
  }

  async send(command) {
    const id = String(++this.#ids);
    const response = await new Promise((resolve) => {
      this.#pending.set(id, resolve);
      this.child.stdin.write(`${JSON.stringify({ id, ...command })}\n`);
    });
    this.#pending.delete(id);
    assert.ok(response.success, response.error);
    return response.data;
  }

  /** Types a message, and does not wait for what it starts. */
  type(message, ...replies) {
    this.model.plays(...replies);
    return this.send({ type: "prompt", message, streamingBehavior: "steer" });
  }

  /** Types a message, and waits until the model has played `replies` and all is quiet. */
  async say(message, ...replies) {
    await this.type(message, ...replies);
    await this.rest();
  }

  /** Has the model make these calls, one after the other, and returns their results. */
  async tries(...calls) {
    const before = this.results.length;
    await this.say("Carry on.", ...calls, say("Finished."));
    return this.results.slice(before);
  }

  async rest() {
    const quiet = async () => {
      const seen = this.events.length;
      const isIdle = async () =>
        !Object.entries(await this.send({ type: "get_state" })).some(([key, value]) =>
          /^is(Streaming|Compacting)$/.test(key) && value
        );
      if (this.model.script.length > 0 || this.answers.length > 0 || this.widget("loop") || !await isIdle()) {
        return false;
      }
      await sleep(50);
      return await isIdle() && seen === this.events.length;
    };
    await until(
      quiet,
      () =>
        `Pi to rest, with ${this.model.script.length} replies and ${this.answers.length} answers left:\n${this.shown}\n${
          JSON.stringify(this.results.slice(-3))
        }\n${this.stderr}`,
    );
    assert.deepEqual(this.events.filter(({ type }) => type === "extension_error"), []);
  }

  ui(method) {
    return this.events.filter((event) => event.method === method);
  }

  get dialogs() {
    return this.events.filter(({ method }) => DIALOGS.includes(method));
  }

  get status() {
    return this.ui("setStatus").findLast(({ statusKey }) => statusKey === "gearbox")?.statusText;
  }

  get editor() {
    return this.ui("set_editor_text").at(-1)?.text;
  }

  widget(name) {
    return this.ui("setWidget").findLast(({ widgetKey }) => widgetKey === `gearbox-${name}`)?.widgetLines?.join("\n");
  }

  /** Every tool result so far. */
  get results() {
    return this.events.filter(({ type }) => type === "tool_execution_end").map(({ toolName, result, isError }) => (
      { tool: toolName, text: textOf(result), failed: isError, shown: result.details?.shown }
    ));
  }

  /** All notifications and reports so far. */
  get shown() {
    return this.events.flatMap(({ type, method, message }) =>
      method === "notify" ? [message] : type === "message_end" && message.display ? [textOf(message)] : []
    ).join("\n");
  }

  sees(pattern) {
    return until(() => pattern.exec(this.shown), () => `${pattern} in:\n${this.shown}\n${this.stderr}`);
  }

  async quit() {
    this.child.stdin.end();
    await this.exited;
  }
}
