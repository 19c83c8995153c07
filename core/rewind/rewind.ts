/** What a rewind is. */
import type { FileChange } from "../snapshots/snapshot.ts";
import { type Authors, BEFORE_REWIND, BEFORE_UNDO, type Mark } from "./timeline.ts";

/** Where a rewind goes. `label` ends the sentence "The files are back to". */
export type Destination = { readonly snapshot: string; readonly label: string; readonly isUndo: boolean };

/** What a rewind would do. */
export type Listing = {
  /** A snapshot of the files when they were listed. */
  readonly present: string;
  /** From the present to the destination, with who has changed each file since. */
  readonly changes: readonly (FileChange & { readonly authors: Authors })[];
  /** Files that differ, but that only the user changed. */
  readonly spared: readonly string[];
  /** Files that cannot be put back, as something in their way could not be copied. */
  readonly blocked: readonly string[];
};

/** The paths that a rewind takes back: all but those that only the user changed. */
export function pathsToRewind(authors: ReadonlyMap<string, Authors>): string[] {
  return [...authors].flatMap(([path, by]) => by === "user" ? [] : [path]);
}

/** `differing` is all that differs from the destination. A planned path that nobody changed is in the way, and the user's. */
export function listingOf(
  plan: { readonly present: string; readonly changes: readonly FileChange[]; readonly blocked: readonly string[] },
  authors: ReadonlyMap<string, Authors>,
  differing: readonly FileChange[],
): Listing {
  const planned = new Set([...plan.changes.map(({ path }) => path), ...plan.blocked]);
  return {
    ...plan,
    changes: plan.changes.map((change) => ({ ...change, authors: authors.get(change.path) ?? "user" })),
    spared: differing.map(({ path }) => path).filter((path) => !planned.has(path)),
  };
}

/** Of what a rewind would do now, the part that the user confirmed and has not touched since. */
export function stillConfirmed(
  now: readonly FileChange[],
  listing: Listing,
  touched: readonly FileChange[],
): FileChange[] {
  const confirmed = new Set(listing.changes.map(({ path }) => path));
  for (const { path } of touched) confirmed.delete(path);
  return now.filter(({ path }) => confirmed.has(path));
}

/** The mark that is written before any file is touched, so that even a rewind that is cut short can be undone. */
export function markOfRewind(present: string, to: Destination, changes: readonly FileChange[]): Mark {
  return {
    snapshot: present,
    by: "user",
    next: "user",
    point: { moment: to.isUndo ? BEFORE_UNDO : BEFORE_REWIND, about: `to ${to.label}` },
    rewind: { to: to.snapshot, paths: changes.map(({ path }) => path) },
  };
}
