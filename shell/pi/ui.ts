/** Pi's UI, as the runtime's port. */
import process from "node:process";
import type { Question, Summary, View } from "../../mod.ts";
import type { UiPort } from "../runtime/mod.ts";
import { attachBorder } from "./border.ts";
import { painter } from "./render.ts";
import { REPORT } from "./transcript.ts";
import type { Context, Pi } from "./types.ts";
import { outputMode } from "./versions.ts";

export class Ui implements UiPort {
  view: View | undefined;
  readonly ask: UiPort["ask"];
  readonly setEditor: UiPort["setEditor"];
  private readonly mode: string;
  private readonly cleanUps: (() => void)[] = [];
  private exitCode: number | undefined;

  constructor(private readonly pi: Pi, private readonly ctx: Context, onEscape: () => void) {
    this.mode = outputMode(ctx);
    if (ctx.hasUI) {
      this.ask = (question, signal) => this.open(question, { signal });
      this.setEditor = (text) => ctx.ui.setEditorText(text);
    }
    if (this.mode !== "tui") return;
    // Between two turns of a loop, Pi has nothing to abort, and so says nothing of Esc.
    const listening = ctx.ui.onTerminalInput((key) => {
      if ((key === "\x1b" || key === "\x1b[27u") && this.view?.busy && ctx.isIdle()) onEscape();
      return undefined;
    });
    this.cleanUps.push(attachBorder(ctx, () => this.view), listening);
  }

  notify(text: string, level: "info" | "warning" | "error"): void {
    if (this.ctx.hasUI) this.ctx.ui.notify(text, level);
    else process.stderr.write(`${text}\n`);
  }

  print(text: string): void {
    const { pi, ctx } = this;
    // Pi diverts the `write` of `process.stdout` to stderr, and in JSON mode that stream is not ours.
    const stream = this.mode === "print" ? process.stdout : process.stderr;
    if (!ctx.hasUI) return void Object.getPrototypeOf(stream).write.call(stream, `${text}\n`);
    // In a turn, the old host would take the message for a reason to make one more request.
    if (ctx.isIdle()) pi.sendMessage({ customType: REPORT, content: text, display: true });
    else ctx.ui.notify(text, "info");
  }

  show(view: View): void {
    const { view: shown, ctx: { ui } } = this;
    if (view.status !== shown?.status || view.label !== shown.label || view.style !== shown.style) {
      ui.setStatus("gearbox", view.status);
    }
    // Pi moves a widget to the end when it is set, so the loop's is set again after the plan's.
    let moved = false;
    for (const key of ["plan", "loop"] as const) {
      if (view[key].join("\n") === (shown?.[key].join("\n") ?? "") && !(moved && view[key].length > 0)) continue;
      moved = true;
      const lines = view[key].map((line) => this.mode === "tui" ? painter(line, ui.theme)(line) : line);
      ui.setWidget(`gearbox-${key}`, lines.length > 0 ? lines : undefined);
    }
    this.view = view;
  }

  announce(summary: Summary): void {
    this.pi.events.emit("gearbox:state", summary);
  }

  setExitCode(code: number): void {
    // Set any earlier, the code would give way to Pi's own 1 for an aborted reply.
    if (!this.ctx.hasUI && this.exitCode === undefined) process.once("exit", () => process.exitCode = this.exitCode);
    this.exitCode = code;
  }

  close(): void {
    for (const cleanUp of this.cleanUps) cleanUp();
  }

  private async open(
    question: Question,
    options: { signal: AbortSignal },
  ): Promise<number | boolean | string | undefined> {
    const { ui } = this.ctx;
    switch (question.type) {
      case "choose": {
        // Pi answers with the label, so equal labels are told apart by spaces.
        const labels = question.choices.map((label, i, all) =>
          label + " ".repeat(all.slice(0, i).filter((each) => each === label).length)
        );
        const index = labels.indexOf(await ui.select(question.title, labels, options) ?? "\0");
        return index < 0 ? undefined : index;
      }
      case "confirm":
        return ui.confirm(question.title, question.message, options);
      case "ask_text":
        return question.draft === undefined
          ? ui.input(question.title, undefined, options)
          : ui.editor(question.title, question.draft);
    }
  }
}
