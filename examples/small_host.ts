/** A whole host, with a `write` and a `bash` tool. `docs/hosts.md` explains each of its duties. */
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { COMMANDS, type HistoryItem, type MessageRef, TOOLS } from "../mod.ts";
import { Runtime, type UiPort } from "../shell/runtime/mod.ts";

export interface Call {
  readonly tool: string;
  readonly input: Record<string, unknown>;
}

/** Takes the texts of the conversation, and answers with some text and at most one call. */
export type Model = (context: readonly string[]) => Promise<{ readonly text?: string; readonly call?: Call }>;

export class SmallHost {
  readonly runtime: Runtime;
  private readonly messages: (MessageRef & { text: string })[] = [];
  private readonly history: HistoryItem[] = [];
  private turn: AbortController | undefined;

  constructor(private readonly cwd: string, private readonly model: Model, ui: UiPort, dataFolder?: string) {
    this.runtime = new Runtime({
      cwd,
      ui,
      dataFolder,
      agent: {
        prompt: (text) => this.prompt(text),
        abort: () => this.turn?.abort(),
        tools: () => ["write", "bash", ...TOOLS.map(({ name }) => name)],
      },
      store: { append: (data) => this.history.push({ type: "stored", data }), history: () => this.history },
    });
  }

  /** Takes a line from the user, and resolves when all that it started has ended. */
  async type(line: string): Promise<void> {
    const [, name = "", args = ""] = /^\/(\S+)(.*)/s.exec(line) ?? [];
    if (Object.hasOwn(COMMANDS, name)) await this.runtime.command(name, args);
    else if (!await this.runtime.typed(line)) this.prompt(line);
    await this.runtime.atRest();
  }

  private add(role: MessageRef["role"], text: string): void {
    this.messages.push({ key: String(this.messages.length), role, text });
  }

  private prompt(text: string): void {
    this.add("user", text);
    this.history.push({ type: "prompt" });
    if (this.turn) return;
    const { signal } = this.turn = new AbortController();
    const end = (how: "finished" | "aborted" | "failed", error?: string): void => {
      this.turn = undefined;
      this.runtime.send({ type: "turn_ended", how, error });
    };
    this.runtime.send({ type: "turn_started" });
    this.runTurn(signal).then(
      () => end(signal.aborted ? "aborted" : "finished"),
      (error) => end("failed", String(error)),
    );
  }

  private async runTurn(signal: AbortSignal): Promise<void> {
    for (let edits; (edits = await this.runtime.beforeRequest([...this.messages], signal));) {
      const { drop, notices } = edits;
      const context = this.messages.flatMap(({ text }, i) => [
        ...i >= drop ? [text] : [],
        ...notices.filter(({ after }) => after === i).map((notice) => notice.text),
      ]);
      const { text = "", call } = await this.model(context);
      this.add("other", text);
      this.runtime.send({ type: "reply_received", text, tokens: 0, cost: 0 });
      if (!call) return void this.history.push({ type: "reply", text });
      const result = await this.runCall(call);
      this.add("other", result.text);
      if (result.endsTurn) return;
    }
  }

  private async runCall({ tool, input }: Call): Promise<{ text: string; endsTurn?: boolean }> {
    const id = String(this.messages.length);
    const admission = await this.runtime.admit(id, tool, input);
    if (!admission.allowed) return { text: admission.reason };
    let result: { text: string; failed?: boolean; endsTurn?: boolean } = { text: "Written." };
    if (tool === "write") writeFileSync(resolve(this.cwd, String(input.path)), String(input.content));
    else if (tool === "bash") {
      const command = admission.command ?? String(input.command);
      const { stdout, stderr, status } = spawnSync("bash", ["-c", command], { cwd: this.cwd, encoding: "utf8" });
      result = { text: stdout + stderr, failed: status !== 0 };
    } else result = await this.runtime.callTool(tool, input);
    const { before, after, instead } = await this.runtime.finished(id, result.failed === true, undefined, result.text);
    return { ...result, text: [before, instead ?? result.text, after].filter(Boolean).join("\n") };
  }
}
