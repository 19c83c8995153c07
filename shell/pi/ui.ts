/** Pi's UI, as the runtime's port. */
import process from "node:process";
import type { Question, Summary, View } from "../../mod.ts";
import type { Runtime, UiPort } from "../runtime/mod.ts";
import { attachBorder } from "./border.ts";
import { onInterrupt } from "./interrupts.ts";
import { fit, painter } from "./render.ts";
import { onTermination } from "./signals.ts";
import { REPORT } from "./transcript.ts";
import type { Context, Pi } from "./types.ts";
import { outputMode } from "./versions.ts";

export class Ui implements UiPort {
  view: View | undefined;
  readonly ask: UiPort["ask"];
  readonly setEditor: UiPort["setEditor"];
  private readonly mode: string;
  private readonly detachBorder: (() => void) | undefined;
  private listeners: (() => void)[] = [];
  private exitCode: number | undefined;

  constructor(
    private readonly pi: Pi,
    private readonly ctx: Context,
    private readonly runtime: () => Runtime,
    private readonly hasAborted: () => boolean,
  ) {
    this.mode = outputMode(ctx);
    if (ctx.hasUI) {
      this.ask = (question, signal) => this.open(question, { signal });
      this.setEditor = (text) => ctx.ui.setEditorText(text);
    }
    if (this.mode === "tui") this.detachBorder = attachBorder(ctx, () => this.view);
  }

  notify(text: string, level: "info" | "warning" | "error"): void {
    if (this.ctx.hasUI) this.ctx.ui.notify(text, level);
    else process.stderr.write(`${text}\n`);
  }

  print(text: string, format?: string): void {
    const { pi, ctx } = this;
    // Pi diverts the `write` of `process.stdout` to stderr, and in JSON mode that stream is not ours.
    const stream = this.mode === "print" ? process.stdout : process.stderr;
    if (!ctx.hasUI) return void Object.getPrototypeOf(stream).write.call(stream, `${text}\n`);
    // In a turn, Pi 0.73 would take the message for a reason to make one more request.
    if (ctx.isIdle()) pi.sendMessage({ customType: REPORT, content: text, display: true, details: { format } });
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
      const lines = view[key];
      const render = (width: number): string[] =>
        lines.map((line) => ` ${painter(line, ui.theme)(fit(line, width - 2))}`);
      if (this.mode === "tui" && lines.length > 0) ui.setWidget(`gearbox-${key}`, () => ({ render, invalidate() {} }));
      else ui.setWidget(`gearbox-${key}`, lines.length > 0 ? lines.map((line) => fit(line, 120)) : undefined);
    }
    if (view.busy !== (shown?.busy ?? false)) this.listen(view.busy);
    this.view = view;
  }

  /** A bell, and the notification that many terminals make of OSC 9. */
  alert(text: string): void {
    if (this.mode === "tui") process.stdout.write(`\x07\x1b]9;pi-gearbox: ${text}\x07`);
  }

  announce(summary: Summary): void {
    this.pi.events.emit("gearbox:state", summary);
  }

  setExitCode(code: number): void {
    // Set any earlier, the code would give way to Pi's own 1 for a reply that a loop aborted. A signal's code stays.
    const decide = (own: number): void => {
      if (own <= 1) process.exitCode = this.exitCode || (this.hasAborted() ? 0 : own);
    };
    if (!this.ctx.hasUI && this.exitCode === undefined) process.once("exit", decide);
    this.exitCode = code;
  }

  close(): void {
    this.detachBorder?.();
    this.listen(false);
  }

  /** Listens for the ways in which the package's own work is stopped, or ceases to. */
  private listen(isBusy: boolean): void {
    const { ctx, mode, runtime } = this;
    const interrupted = (): void => ctx.signal ? undefined : runtime().send({ type: "escape_pressed" });
    for (const stop of this.listeners) stop();
    this.listeners = isBusy ? [onTermination(runtime()), onInterrupt(ctx, mode, interrupted)] : [];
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
        return question.cautious && this.mode === "tui"
          ? await ui.select(`${question.title}\n${question.message}`, ["No", "Yes"], options) === "Yes"
          : ui.confirm(question.title, question.message, options);
      case "ask_text":
        return question.draft === undefined
          ? ui.input(question.title, undefined, options)
          : ui.editor(question.title, question.draft);
    }
  }
}
