/**
 * Dialogs.
 *
 * Invariants: only the first of the queue is open. Each dialog is settled once, by an answer or as if dismissed, so a
 * late or repeated answer changes nothing. One that was asked in a turn does not outlast that turn's being aborted.
 */
import type { Question } from "../protocol/effect.ts";
import type { Dialog, Signal } from "../protocol/signal.ts";
import { type Handlers, mistake, type Output, raise, type Step } from "../reducer.ts";
import { questionAnswered, startQuestionnaire } from "./questionnaire.ts";

/** The state of the dialogs reducer. */
export type DialogsState = {
  readonly queue: readonly { readonly id: number; readonly dialog: Dialog; readonly inTurn: boolean }[];
  /** The id of the latest dialog. */
  readonly latest: number;
};

type Queued = DialogsState["queue"][number];

export const INITIAL_DIALOGS: DialogsState = { queue: [], latest: 0 };

export const DIALOGS = {
  dialog_needed(state, { dialog }, { inTurn }) {
    const queued = { id: state.latest + 1, dialog, inTurn };
    return [{ queue: [...state.queue, queued], latest: queued.id }, state.queue.length === 0 ? open(queued) : []];
  },

  dialog_answered(state, { dialog: id, answer }) {
    const [first, ...queue] = state.queue;
    if (id > state.latest) return [state, [mistake(`Dialog ${id} was answered, but never opened.`)]];
    if (first?.id !== id) return [state, []];
    const fits = answer === undefined || isAnswerTo(first.dialog, answer);
    const told = fits ? [] : [mistake(`${JSON.stringify(answer)} is no answer to dialog ${id}, so it was dismissed.`)];
    return [{ ...state, queue }, [...told, ...open(queue[0]), ...settle(first.dialog, fits ? answer : undefined)]];
  },

  escape_pressed: (state) => dismiss(state, ({ inTurn }) => inTurn),
  turn_interrupted: (state) => dismiss(state, ({ inTurn }) => inTurn),
  branch_changed: (state) => dismiss(state, () => true),

  own_tool_called: (
    state,
    { id, tool, input },
    { setup },
  ) => [state, tool === "questionnaire" ? [startQuestionnaire(id, input, setup)] : []],
  question_answered: (state, signal) => [state, [questionAnswered(signal)]],
} satisfies Handlers<DialogsState>;

function questionOf(dialog: Dialog): Question {
  switch (dialog.type) {
    case "choose":
      return { type: "choose", title: dialog.title, choices: dialog.choices.map(({ label }) => label) };
    case "confirm":
      return { type: "confirm", title: dialog.title, message: dialog.message };
    case "ask_text":
      return { type: "ask_text", title: dialog.title, draft: dialog.draft };
  }
}

function open(queued: Queued | undefined): Output[] {
  return queued ? [{ type: "open_dialog", dialog: queued.id, question: questionOf(queued.dialog) }] : [];
}

function isAnswerTo(dialog: Dialog, answer: number | boolean | string): boolean {
  if (dialog.type === "choose") return typeof answer === "number" && answer in dialog.choices;
  return dialog.type === "confirm" ? typeof answer === "boolean" : typeof answer === "string";
}

function signalOf(dialog: Dialog, answer?: number | boolean | string): Signal | undefined {
  switch (dialog.type) {
    case "choose":
      return answer === undefined ? dialog.dismissed : dialog.choices[answer as number]!.signal;
    case "confirm":
      return answer ? dialog.yes : dialog.no;
    case "ask_text":
      return { ...dialog.signal, text: answer as string | undefined };
  }
}

function settle(dialog: Dialog, answer?: number | boolean | string): Output[] {
  const signal = signalOf(dialog, answer);
  return signal ? [raise(signal)] : [];
}

function dismiss(state: DialogsState, isOver: (queued: Queued) => boolean): Step<DialogsState> {
  const queue = state.queue.filter((queued) => !isOver(queued));
  const replaced: Output[] = queue[0] === state.queue[0] ? [] : [{ type: "close_dialog" }, ...open(queue[0])];
  return [{ ...state, queue }, [...replaced, ...state.queue.filter(isOver).flatMap(({ dialog }) => settle(dialog))]];
}
