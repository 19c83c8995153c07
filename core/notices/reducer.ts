/**
 * What the model sees besides the conversation: hidden notices, and fresh starts.
 *
 * Invariant: a notice, once sent, follows the same message in every later request, so each request begins with the
 * one before. What to send is decided as a request leaves, from what that request lacks. That one rule covers lazy
 * switches, switches in mid-run, compaction and moves in the tree.
 */
import type { Entry } from "../protocol/entry.ts";
import type { MessageRef } from "../protocol/input.ts";
import { type EventOf, type Handlers, type Step, store } from "../reducer.ts";
import type { Notice } from "./notice.ts";

/** The state of the model's context. */
export type ContextState = {
  readonly notices: readonly Extract<Entry, { type: "notice" }>[];
  /** The model sees nothing up to and including this message. */
  readonly cutAfter?: string;
  readonly cutDue?: boolean;
};

export const INITIAL_CONTEXT: ContextState = { notices: [] };

export const CONTEXT = {
  restored: (_, { entries }) => [replayContext(INITIAL_CONTEXT, entries), []],
  context_cut: (state) => [{ ...state, cutDue: true }, []],
  notices_gathered: completeContext,
} satisfies Handlers<ContextState>;

function replayContext(state: ContextState, entries: readonly Entry[]): ContextState {
  let { cutAfter } = state;
  let notices = [...state.notices];
  for (const entry of entries) {
    if (entry.type === "notice") notices.push(entry);
    else if (entry.type === "cut") [cutAfter, notices] = [entry.after, []];
  }
  return { notices, cutAfter };
}

/** Completes the context of a request that is about to leave. */
function completeContext(
  before: ContextState,
  { id, messages, notices: wanted }: EventOf<"notices_gathered">,
): Step<ContextState> {
  const entries: Entry[] = [];
  // A fresh start keeps what the user has said since the agent last spoke.
  const cut = before.cutDue ? messages.findLast(({ role }) => role === "other") : undefined;
  if (cut) entries.push({ type: "cut", after: cut.key });
  let state = replayContext(before, entries);

  const positions = new Map<string, number>();
  if (state.cutAfter !== undefined || state.notices.length > 0) {
    for (let i = messages.length - 1; i >= 0; i--) positions.set(messages[i]!.key, i);
  }
  const drop = (positions.get(state.cutAfter ?? "") ?? -1) + 1;
  const told: Record<string, string> = {};
  const inContext: Record<string, string> = {};
  const notices: { after: number; text: string }[] = [];
  for (const { after: anchor, about, text } of state.notices) {
    const after = positions.get(anchor);
    Object.assign(told, about);
    if (after === undefined) continue;
    Object.assign(inContext, about);
    if (text !== "") notices.push({ after, text });
  }

  const due = Object.entries(wanted).filter((pair): pair is [string, Notice] => {
    const [topic, want] = pair;
    if (!want || inContext[topic] === want.key) return false;
    return !want.optional || topic in told;
  });
  // An extension's message is stamped anew when the session is reopened, so it cannot hold a notice in place.
  const after = messages.findLastIndex(({ role }) => role !== "extension");
  if (due.length > 0 && after >= 0) {
    const unknown = due.filter(([topic, { known, key }]) => !known || told[topic] === key);
    const text = unknown.map(([, want]) => want.text).join("\n\n");
    const about = Object.fromEntries(due.map(([topic, { key }]) => [topic, key]));
    const entry: Entry = { type: "notice", after: messages[after]!.key, about, text };
    entries.push(entry);
    state = replayContext(state, [entry]);
    if (text !== "") notices.push({ after: positions.get(entry.after) ?? after, text });
  }
  return [state, [...entries.map(store), { type: "use_context", id, drop, notices }]];
}

/** How many of the messages that a compaction would summarise were cut from the context, and so must not come back. */
export function cutFrom(
  { cutAfter }: ContextState,
  summarised: readonly MessageRef[],
  kept: readonly MessageRef[],
): number {
  const isCut = ({ key }: MessageRef): boolean => key === cutAfter;
  return kept.some(isCut) ? summarised.length : summarised.findLastIndex(isCut) + 1;
}
