/**
 * `/loop-rewind`: pick a point, list the files, confirm, and put them back.
 *
 * Invariants: no file is touched unconfirmed, or while the agent is at work. "The files are back" is said only of a
 * comparison that found no difference.
 */
import type { Notice } from "../notices/notice.ts";
import type { Effect } from "../protocol/effect.ts";
import type { Signal } from "../protocol/signal.ts";
import {
  ask,
  complain,
  type Handlers,
  inform,
  type Output,
  raise,
  type Situation,
  type Step,
  store,
  warn,
} from "../reducer.ts";
import { counted, lines, oneLine } from "../util/text.ts";
import { storedMarks, wholeTimeline } from "./stored_marks.ts";
import { iterationPoint, loopPoint, type Mark, spansSince, type TreeState, undoable } from "./timeline.ts";
import { leftOutWarning, listingText, nothingToRewind, pointLine, rewindResult } from "./wording.ts";

/** The state of the rewind reducer. */
export type RewindState = {
  /** The marks that the branch's entries implied when it was opened. */
  readonly stored: readonly Mark[];
  /** The latest rewind on this branch, of which the model is told. */
  readonly last?: { readonly undo: string; readonly label: string };
  /** The paths that the user has been told are in no snapshot. */
  readonly leftOut: readonly string[];
};

export const INITIAL_REWIND: RewindState = { stored: [], leftOut: [] };

const BUSY = "The agent is at work. Stop it first, with Esc or /loop-stop.";
const MOST_POINTS = 100;

export const REWIND = {
  restored(state, { entries }) {
    const last = entries.findLast((entry) => entry.type === "rewind" || entry.type === "cut");
    return [{ ...state, stored: storedMarks(entries), last: last?.type === "rewind" ? last : undefined }, []];
  },
  // After a fresh start, the model remembers no file.
  context_cut: (state) => [{ ...state, last: undefined }, []],
  snapshot_taken: (state, { tree }) => tellLeftOut(state, tree),
  checks_finished: (state, { after }) => tellLeftOut(state, after),
  // A loop that has just been stopped is taking its last snapshot.
  escape_pressed: (
    state,
    _,
    { inTurn, stopping },
  ) => [state, inTurn && !stopping ? [{ type: "cancel_snapshots" }] : []],

  rewind_asked: (state, { target }, situation) => [state, [unlessBusy(situation, { type: "read_timeline", target })]],
  timeline_read: (
    state,
    { target, marks },
    situation,
  ) => [state, [pick(wholeTimeline(state.stored, marks), target.toLowerCase(), situation)]],
  point_picked: (state, { to, spans }) => [state, [{ type: "list_rewind", to, spans }]],
  rewind_listed(state, { to, listing }, { setup }) {
    if (listing.changes.length === 0) return [state, [inform(nothingToRewind(to, listing))]];
    const label = listing.changes.length === 1 ? to.label.replace("they were", "it was") : to.label;
    const title = `Put ${counted(listing.changes.length, "file")} back to ${label}?`;
    const message = listingText(to, listing);
    if (!setup.hasUI) {
      return [state, [complain(lines(title, message, "Nothing was changed: there is nobody to confirm it."))]];
    }
    return [state, [ask({ type: "confirm", title, message, yes: { type: "rewind_confirmed", to, listing } })]];
  },
  rewind_confirmed: (
    state,
    { to, listing },
    situation,
  ) => [state, [unlessBusy(situation, { type: "rewind", to, listing })]],
  rewind_finished(state, { to, undo, differing, spared }) {
    const entry = { type: "rewind", undo, to: to.snapshot, label: to.label } as const;
    const tell = differing.length > 0 ? warn : inform;
    return [{ ...state, last: entry }, [store(entry), tell(rewindResult(to, differing, spared))]];
  },
} satisfies Handlers<RewindState>;

export function rewindNotice({ last }: RewindState): Notice | undefined {
  const text = `[Files] The user put the files back to ${last?.label}. Read them again before you rely on them.`;
  return last && { key: last.undo + last.label, text };
}

function unlessBusy({ inTurn, looping }: Situation, effect: Effect): Output {
  return inTurn || looping ? complain(BUSY) : effect;
}

function tellLeftOut(state: RewindState, { leftOut = [] }: TreeState): Step<RewindState> {
  const told = new Set(state.leftOut);
  const news = leftOut.filter(({ path }) => !told.has(path));
  if (news.length === 0) return [state, []];
  return [{ ...state, leftOut: [...told, ...news.map(({ path }) => path)] }, [warn(leftOutWarning(news))]];
}

function pick(marks: readonly Mark[], target: string, { setup, now, lastRun: loop }: Situation): Output {
  const going = (snapshot: string, moment: string, isPoint: (mark: Mark) => boolean, isUndo = false): Signal => ({
    type: "point_picked",
    to: { snapshot, label: `how they were ${moment}`, isUndo },
    spans: spansSince(marks, snapshot, isPoint),
  });
  if (target === "undo") {
    const mark = undoable(marks).at(-1);
    return mark
      ? raise(going(mark.snapshot, "before the last rewind", (each) => each === mark, true))
      : complain("There is no rewind to undo.");
  }
  const points = marks.filter(({ point }) => point).slice(-MOST_POINTS).reverse();
  if (target === "" && setup.hasUI && points.length > 0) {
    const choices = points.map((mark) => ({
      label: pointLine(mark, now),
      signal: going(mark.snapshot, mark.point!.moment, (each) => each === mark),
    }));
    return ask({ type: "choose", title: "Put the files back to how they were when?", choices });
  }
  if (!loop) {
    return complain(`No loop has run, so there is ${points.length > 0 ? "no such iteration" : "nothing to rewind"}.`);
  }
  const snapshots = [loop.snapshot, ...loop.iterations.map(({ snapshot }) => snapshot)];
  const n = /^\d+$/.test(target) ? Number(target) : Infinity;
  if (n >= snapshots.length) {
    return complain(
      `Expected an iteration from 0 to ${snapshots.length - 1}, or undo; found "${oneLine(target, 40)}".`,
    );
  }
  const moment = n === 0 ? `before loop ${loop.id}` : iterationPoint(loop.id, n, "").moment;
  const isPoint = ({ point }: Mark): boolean => point?.moment === (n === 0 ? loopPoint("").moment : moment);
  return snapshots[n] ? raise(going(snapshots[n], moment, isPoint)) : complain(`There is no snapshot from ${moment}.`);
}
