/** `/loop-rewind`: list the files, confirm, keep the present for `undo`, and only then put them back. */
import type { Event } from "../event.ts";
import { type Around, complain, inform, type Output, type Step } from "../reducer.ts";
import { counted, lines, oneLine } from "../util/text.ts";
import { type LoopState, record } from "./loop.ts";

const BUSY = "The agent is at work. Stop it first, with Esc or /loop-stop.";
const VERBS = { added: "restore", changed: "revert ", deleted: "delete " } as const;
const MOST_LISTED = 20;

export function rewind(state: LoopState, event: Event, around: Around): Step<LoopState> {
  const busy = around.running || state.run !== undefined;
  switch (event.type) {
    case "rewind_asked":
      return [state, [busy ? complain(BUSY) : choose(state, event.target.toLowerCase(), around)]];
    case "rewind_listed": {
      const { snapshot, label, changes } = event;
      if (changes.length === 0) return [state, [inform(`Nothing to rewind: the files are ${label}.`)]];
      const message = lines(
        // Deletions come first, so that none hides in the rest.
        ...changes.toSorted((a, b) => Number(b.status === "deleted") - Number(a.status === "deleted")).slice(
          0,
          MOST_LISTED,
        ).map(({ path, status }) => `${VERBS[status]} ${oneLine(path, 200)}`),
        changes.length > MOST_LISTED && `and ${changes.length - MOST_LISTED} more`,
      );
      const title = `Put ${counted(changes.length, "file")} back to ${label}?`;
      if (!around.host.hasUI) {
        return [state, [complain(lines(title, message, "Nothing was changed: there is nobody to confirm it."))]];
      }
      return [state, [{ type: "confirm", title, message, yes: { type: "rewind_confirmed", snapshot, label } }]];
    }
    case "rewind_confirmed":
      return [state, [busy ? complain(BUSY) : { type: "rewind", snapshot: event.snapshot, label: event.label }]];
    case "rewind_prepared":
      return record(state, { type: "rewind", undo: event.undo, to: event.to, label: event.label });
    default:
      return [state, []];
  }
}

function choose(state: LoopState, target: string, { host }: Around): Output {
  if (!host.inGit) return complain("Rewinding needs a git repository, and this is none.");
  if (target === "undo") {
    const snapshot = state.undoable.at(-1);
    return snapshot
      ? { type: "list_rewind", snapshot, label: "how they were before the last rewind" }
      : complain("There is no rewind to undo.");
  }
  const earlier = state.rewinds[Number(/^rewind (\d+)$/.exec(target)?.[1]) - 1];
  if (earlier) return { type: "list_rewind", snapshot: earlier.undo, label: `how they were before ${target}` };
  const started = state.loops.filter(({ outcome }) => outcome);
  const loop = started.find(({ id }) => id === state.latest) ?? started.at(-1);
  if (!loop) return complain("No loop has run, so there is nothing to rewind.");
  const snapshots = [loop.snapshot, ...loop.iterations.map(({ snapshot }) => snapshot)];
  if (target === "" && host.hasUI) {
    const choices = snapshots.map((_, n) => ({
      label: n === 0
        ? "0  before the loop"
        : `${n}  ${oneLine(loop.iterations[n - 1]!.progress || "no checkpoint", 68)}`,
      event: { type: "rewind_asked", target: String(n) } as const,
    }));
    const rewinds = state.rewinds.map((_, i) => ({
      label: `before rewind ${i + 1}`,
      event: { type: "rewind_asked", target: `rewind ${i + 1}` } as const,
    }));
    return {
      type: "choose",
      title: `Put the files back as they were after which iteration of loop ${loop.id}?`,
      choices: [...choices, ...rewinds],
    };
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
