/** Performs the effects that the user sees. Every text is made printable here, on its way out. */
import process from "node:process";
import type { View } from "../core/effect.ts";
import type { Event } from "../core/event.ts";
import { printable, sameJson } from "../core/util/text.ts";
import { attachBorder } from "./border.ts";
import { outputMode } from "./host.ts";
import { painter } from "./render.ts";
import type { Session } from "./session.ts";
import { REPORT } from "./transcript.ts";

/** Returns the function that takes the UI down. */
export function attachUi(session: Session): () => void {
  const { performers, pi, ctx } = session;
  const { ui, hasUI } = ctx;
  const mode = outputMode(ctx);
  let shown: View | undefined;
  let clock: ReturnType<typeof setInterval> | undefined;
  let dialogs: Promise<unknown> = Promise.resolve();

  /** The old host never answers the first of two open dialogs, so they take turns. One opened in a run ends with it. */
  function dialog(open: (options: { signal?: AbortSignal }) => Promise<Event | undefined>): void {
    const { signal } = ctx;
    // Once aborted, a dialog answers at once without opening, so it need not wait its turn.
    const aborted = new Promise((resolve) => signal?.addEventListener("abort", resolve, { once: true }));
    const answered = Promise.race([dialogs, aborted]).then(async () => {
      const event = session.closed ? undefined : await open({ signal });
      if (event) session.dispatch(event);
    });
    dialogs = Promise.all([dialogs, answered.catch((error) => session.fail(error))]);
  }

  performers.choose = ({ title, choices, dismissed }) =>
    dialog(async (options) => {
      const labels = choices.map(({ label }) => printable(label));
      const picked = choices[labels.indexOf(await ui.select(printable(title), labels, options) ?? "\0")];
      return picked ? picked.event : dismissed;
    });
  performers.confirm = ({ title, message, yes, no }) =>
    dialog(async (options) => await ui.confirm(printable(title), printable(message), options) ? yes : no);
  performers.ask_text = ({ title, draft, event }) =>
    dialog(async (options) => {
      const text = await (draft === undefined
        ? ui.input(printable(title), undefined, options)
        : ui.editor(printable(title), printable(draft)));
      return { ...event, text };
    });

  performers.notify = ({ text, level }) =>
    hasUI ? ui.notify(printable(text), level) : void process.stderr.write(`${printable(text)}\n`);
  performers.print = ({ text }) => {
    // Pi diverts the `write` of `process.stdout` to stderr, and in JSON mode that stream is not ours.
    const stream = mode === "print" ? process.stdout : process.stderr;
    if (!hasUI) return void Object.getPrototypeOf(stream).write.call(stream, `${printable(text)}\n`);
    // In a run, the old host would take the message for a reason to make one more request.
    if (ctx.isIdle()) pi.sendMessage({ customType: REPORT, content: printable(text), display: true });
    else ui.notify(printable(text), "info");
  };
  performers.set_editor = ({ text }) =>
    hasUI ? ui.setEditorText(printable(text)) : performers.print?.({ type: "print", text });

  performers.show = ({ view }) => {
    if (view.status !== shown?.status || view.label !== shown.label || view.style !== shown.style) {
      ui.setStatus("gearbox", printable(view.status));
    }
    // Pi moves a widget to the end when it is set, so the loop's is set again after the plan's.
    let moved = false;
    for (const key of ["plan", "loop"] as const) {
      if (sameJson(view[key], shown?.[key] ?? []) && !(moved && view[key].length > 0)) continue;
      moved = true;
      const lines = view[key].map(printable).map((line) => mode === "tui" ? painter(line, ui.theme)(line) : line);
      ui.setWidget(`gearbox-${key}`, lines.length > 0 ? lines : undefined);
    }
    if (view.busy) clock ??= setInterval(() => session.dispatch({ type: "clock_ticked" }), 250);
    else clock = void clearInterval(clock);
    shown = view;
  };

  if (mode !== "tui") return () => clearInterval(clock);
  const removeLabel = attachBorder(ctx, () => shown);
  // Between two runs of a loop, Pi has nothing to abort, and so says nothing of Esc.
  const stopListening = ui.onTerminalInput((key) => {
    if ((key === "\x1b" || key === "\x1b[27u") && shown?.busy && ctx.isIdle()) {
      session.dispatch({ type: "escape_pressed" });
    }
    return undefined;
  });
  return () => {
    clearInterval(clock);
    removeLabel();
    stopListening();
  };
}
