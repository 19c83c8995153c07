/** What the user is told of snapshots and rewinds. */
import type { LeftOut } from "../snapshots/snapshot.ts";
import { formatTime } from "../util/format.ts";
import { lines, listed, oneLine, someOf } from "../util/text.ts";
import type { Authors } from "./authors.ts";
import type { Destination, Listing } from "./rewind.ts";
import { BEFORE_UNDO, type Mark } from "./timeline.ts";

const VERBS = { added: "restore", changed: "revert ", deleted: "delete " } as const;
const REMARKS: Readonly<Record<Authors, string>> = {
  agent: "",
  both: "  (you changed it too)",
  user: "  (yours, but in the way)",
  unknown: "  (the change may be yours)",
};
const WHY: Readonly<Record<LeftOut["why"], string>> = {
  size: "too large",
  count: "too many files",
  space: "no room on the disk",
  unreadable: "cannot be read",
};

function names(paths: readonly string[]): string {
  return listed(paths.map((path) => oneLine(path, 120)), 8);
}

export function leftOutWarning(leftOut: readonly LeftOut[]): string {
  const each = leftOut.map(({ path, why }) => `${oneLine(path, 120)} (${WHY[why]})`);
  return `Snapshots leave these out, so no rewind can bring back what they hold: ${listed(each, 10)}.`;
}

export function pointLine({ time, point }: Mark, now: number): string {
  const age = time === undefined ? "" : ` (${formatTime(now - time).replace(/(?<=[hm])\d+s$/, "")} ago)`;
  return oneLine(`${point!.moment}${age}: ${point!.about}`, 74);
}

/** `undo` itself goes on to the rewind before, so an undo is reversed in another way. */
function reversal({ isUndo }: Destination): string {
  return isUndo ? `Picking "${BEFORE_UNDO}" in /loop-rewind` : "/loop-rewind undo";
}

export function listingText(to: Destination, { changes, spared, blocked, kept, lost }: Listing): string {
  // The user's own changes come first and deletions next, so that neither hides in the rest.
  const rank = ({ authors, status, own }: Listing["changes"][number]): number =>
    Number(authors === "agent" && !own) * 2 + Number(status !== "deleted");
  const rows = changes.toSorted((a, b) => rank(a) - rank(b)).map(({ path, status, authors, own }) =>
    `${VERBS[status]} ${oneLine(path, 200)}${own ? "  (to your version)" : ""}${REMARKS[authors]}`
  );
  return lines(
    ...someOf(rows, 20),
    changes.some(({ authors }) => authors !== "agent") &&
      `Your versions are copied first. ${reversal(to)} brings them back.`,
    spared.length > 0 && `Left alone, as only you changed them: ${names(spared)}`,
    blocked.length > 0 && `Left alone, as what is there now cannot be copied: ${names(blocked)}`,
    kept.length > 0 && `Left alone, as each may be the only copy of a file that no snapshot holds: ${names(kept)}`,
    lost.length > 0 &&
      `Cannot be put back, as no snapshot holds them: ${
        listed(lost.map(({ path, gone }) => `${oneLine(path, 120)} (${gone ? "gone" : "changed"})`), 8)
      }`,
  );
}

export function nothingToRewind(to: Destination, listing: Listing): string {
  const rest = listingText(to, listing);
  return rest === "" ? `Nothing to rewind: the files are ${to.label}.` : lines("Nothing to rewind.", rest);
}

export function rewindResult(to: Destination, differing: readonly string[], spared: readonly string[]): string {
  const [{ label }, undo] = [to, `${reversal(to)} reverses that.`];
  if (differing.length > 0) {
    return `The rewind is not complete. These still differ from ${label}: ${names(differing)}. ${undo}`;
  }
  return `The files are back to ${label}${
    spared.length > 0 ? `, but for your own changes to ${names(spared)}` : ""
  }. ${undo}`;
}
