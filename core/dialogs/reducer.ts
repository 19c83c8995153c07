/**
 * Dialogs.
 *
 * Invariants: only the first of the queue is open. Each dialog is settled once, by an answer or as if dismissed, so a
 * late or repeated answer changes nothing. One that was asked in a turn does not outlast that turn's being aborted.
 * In a loop none waits long: after a minute with no answer, all are refused until the user types.
 */
import type { Question } from "../protocol/effect.ts";
import type { Dialog, Signal } from "../protocol/signal.ts";
import { adding, andThen, type Handlers, mistake, type Output, raise, type Situation, type Step } from "../reducer.ts";
import { oneLine } from "../util/text.ts";
import { questionAnswered, startQuestionnaire } from "./questionnaire.ts";

/** The state of the dialogs reducer. */
export type DialogsState = {
  readonly queue: readonly { readonly id: number; readonly dialog: Dialog; readonly inTurn: boolean }[];
  /** The id of the latest dialog. */
  readonly latest: number;
  /** When the open one began to count as waiting. */
  readonly since: number;
  readonly unattended?: boolean;
};

type Queued = DialogsState["queue"][number];

export const INITIAL_DIALOGS: DialogsState = { queue: [], latest: 0, since: 0 };

const PATIENCE = 60_000;

export const DIALOGS = {
  dialog_needed(state, { dialog }, situation) {
    if (situation.looping && state.unattended) return [state, refuse(dialog)];
    const queued = { id: state.latest + 1, dialog, inTurn: situation.inTurn };
    const next = { ...state, queue: [...state.queue, queued], latest: queued.id };
    return state.queue.length === 0 ? openFirst(next, situation) : [next, []];
  },

  dialog_answered(state, { dialog: id, answer }, situation) {
    const [first, ...queue] = state.queue;
    if (id > state.latest) return [state, [mistake(`Dialog ${id} was answered, but never opened.`)]];
    if (first?.id !== id) return [state, []];
    const fits = answer === undefined || isAnswerTo(first.dialog, answer);
    const told = fits ? [] : [mistake(`${JSON.stringify(answer)} is no answer to dialog ${id}, so it was dismissed.`)];
    return adding(
      openFirst({ ...state, queue }, situation),
      ...told,
      ...settle(first.dialog, fits ? answer : undefined),
    );
  },

  clock_ticked(state, _, { now, looping }) {
    if (!looping || state.queue.length === 0 || now - state.since < PATIENCE) return [state, []];
    return [{ ...state, queue: [], unattended: true }, [
      { type: "close_dialog" },
      ...state.queue.flatMap(({ dialog }) => refuse(dialog)),
    ]];
  },
  user_typed: attended,
  command_given: attended,

  escape_pressed: (state, _, situation) => dismiss(state, ({ inTurn }) => inTurn, situation),
  turn_interrupted: (state, _, situation) => dismiss(state, ({ inTurn }) => inTurn, situation),
  branch_changed: (state, _, situation) => dismiss(state, () => true, situation),

  own_tool_called: (
    state,
    { id, tool, input },
    { setup },
  ) => [state, tool === "questionnaire" ? [startQuestionnaire(id, input, setup)] : []],
  question_answered: (state, signal) => [state, [questionAnswered(signal, state.unattended)]],
} satisfies Handlers<DialogsState>;

function questionOf(dialog: Dialog): Question {
  switch (dialog.type) {
    case "choose":
      return { type: "choose", title: dialog.title, choices: dialog.choices.map(({ label }) => label) };
    case "confirm":
      return {
        type: "confirm",
        title: dialog.title,
        message: dialog.message,
        ...dialog.cautious && { cautious: true },
      };
    case "ask_text":
      return { type: "ask_text", title: dialog.title, draft: dialog.draft };
  }
}

function openFirst(state: DialogsState, { now, looping }: Situation): Step<DialogsState> {
  const [first] = state.queue;
  if (!first) return [state, []];
  const alert: Output[] = looping ? [{ type: "alert", text: oneLine(first.dialog.title, 200) }] : [];
  return [{ ...state, since: now }, [
    { type: "open_dialog", dialog: first.id, question: questionOf(first.dialog) },
    ...alert,
  ]];
}

function attended(state: DialogsState): Step<DialogsState> {
  return [{ ...state, unattended: false }, []];
}

function refuse(dialog: Dialog): Output[] {
  return [raise({ type: "dialog_refused", title: dialog.title }), ...settle(dialog)];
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

function dismiss(state: DialogsState, isOver: (queued: Queued) => boolean, situation: Situation): Step<DialogsState> {
  const next = { ...state, queue: state.queue.filter((queued) => !isOver(queued)) };
  const replaced: Step<DialogsState> = next.queue[0] === state.queue[0]
    ? [next, []]
    : andThen([next, [{ type: "close_dialog" }]], () => openFirst(next, situation));
  return adding(replaced, ...state.queue.filter(isOver).flatMap(({ dialog }) => settle(dialog)));
}
