/** `/loop-rewind`: list the files, confirm, keep the present for `undo`, and only then put them back. */
import type { Notice } from "../notices/notice.ts";
import type { Entry } from "../protocol/entry.ts";
import { ask, complain, type Handlers, inform, type Output, type Situation, store } from "../reducer.ts";
import { counted, lines, oneLine } from "../util/text.ts";

const BUSY = "The agent is at work. Stop it first, with Esc or /loop-stop.";
const VERBS = { added: "restore", changed: "revert ", deleted: "delete " } as const;
const MOST_LISTED = 20;

/** The state of the rewind reducer. */
export type RewindState = {
  /** The files before each rewind, and those of them that `undo` has yet to go back through. */
  readonly rewinds: readonly { readonly undo: string; readonly label: string }[];
  readonly undoable: readonly string[];
};

export const INITIAL_REWIND: RewindState = { rewinds: [], undoable: [] };

export const REWIND = {
  restored: (_, { entries }) => [replay(INITIAL_REWIND, entries), []],
  rewind_asked: (
    state,
    { target },
    situation,
  ) => [state, [
    situation.inTurn || situation.looping ? complain(BUSY) : choose(state, target.toLowerCase(), situation),
  ]],
  rewind_listed(state, { snapshot, label, changes }, { setup }) {
    if (changes.length === 0) return [state, [inform(`Nothing to rewind: the files are ${label}.`)]];
    const message = lines(
      // Deletions come first, so that none hides in the rest.
      ...changes.toSorted((a, b) => Number(b.status === "deleted") - Number(a.status === "deleted")).slice(
        0,
        MOST_LISTED,
      )
        .map(({ path, status }) => `${VERBS[status]} ${oneLine(path, 200)}`),
      changes.length > MOST_LISTED && `and ${changes.length - MOST_LISTED} more`,
    );
    const title = `Put ${counted(changes.length, "file")} back to ${label}?`;
    if (!setup.hasUI) {
      return [state, [complain(lines(title, message, "Nothing was changed: there is nobody to confirm it."))]];
    }
    return [state, [ask({ type: "confirm", title, message, yes: { type: "rewind_confirmed", snapshot, label } })]];
  },
  rewind_confirmed: (
    state,
    { snapshot, label },
    { inTurn, looping },
  ) => [state, [inTurn || looping ? complain(BUSY) : { type: "rewind", snapshot, label }]],
  rewind_prepared(state, { undo, to, label }) {
    const entry: Entry = { type: "rewind", undo, to, label };
    return [replay(state, [entry]), [store(entry)]];
  },
} satisfies Handlers<RewindState>;

function replay(state: RewindState, entries: readonly Entry[]): RewindState {
  const [rewinds, undoable] = [[...state.rewinds], [...state.undoable]];
  for (const entry of entries) {
    if (entry.type !== "rewind") continue;
    rewinds.push({ undo: entry.undo, label: entry.label });
    if (entry.to !== undefined && entry.to === undoable.at(-1)) undoable.pop();
    else undoable.push(entry.undo);
  }
  return { rewinds, undoable };
}

export function rewindNotice({ rewinds }: RewindState): Notice | undefined {
  const last = rewinds.at(-1);
  const text = `[Files] The user put the files back to ${last?.label}. Read them again before you rely on them.`;
  return last && { key: last.undo + last.label, text, once: true };
}

function choose(state: RewindState, target: string, { setup, lastRun: loop }: Situation): Output {
  if (!setup.inGit) return complain("Rewinding needs a git repository, and this is none.");
  if (target === "undo") {
    const snapshot = state.undoable.at(-1);
    return snapshot
      ? { type: "list_rewind", snapshot, label: "how they were before the last rewind" }
      : complain("There is no rewind to undo.");
  }
  const earlier = state.rewinds[Number(/^rewind (\d+)$/.exec(target)?.[1]) - 1];
  if (earlier) return { type: "list_rewind", snapshot: earlier.undo, label: `how they were before ${target}` };
  if (!loop) return complain("No loop has run, so there is nothing to rewind.");
  const snapshots = [loop.snapshot, ...loop.iterations.map(({ snapshot }) => snapshot)];
  if (target === "" && setup.hasUI) {
    const choices = snapshots.map((_, n) => ({
      label: n === 0
        ? "0  before the loop"
        : `${n}  ${oneLine(loop.iterations[n - 1]!.progress || "no checkpoint", 68)}`,
      signal: { type: "rewind_asked", target: String(n) } as const,
    }));
    const rewinds = state.rewinds.map((_, i) => ({
      label: `before rewind ${i + 1}`,
      signal: { type: "rewind_asked", target: `rewind ${i + 1}` } as const,
    }));
    return ask({
      type: "choose",
      title: `Put the files back as they were after which iteration of loop ${loop.id}?`,
      choices: [...choices, ...rewinds],
    });
  }
  const n = /^\d+$/.test(target) ? Number(target) : Infinity;
  if (n >= snapshots.length) {
    return complain(
      `Expected an iteration from 0 to ${snapshots.length - 1}, or undo; found "${oneLine(target, 40)}".`,
    );
  }
  const snapshot = snapshots[n];
  const label = n === 0
    ? `how they were before loop ${loop.id}`
    : `how they were after iteration ${n} of loop ${loop.id}`;
  return snapshot ? { type: "list_rewind", snapshot, label } : complain(`There is no snapshot of ${label}.`);
}
