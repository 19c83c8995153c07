/** What a rewind is. */
import { isBuildOutput } from "../snapshots/build_output.ts";
import type { FileChange, LeftOut } from "../snapshots/snapshot.ts";
import { type Authors, type History, ownVersions } from "./authors.ts";
import { BEFORE_REWIND, BEFORE_UNDO, type Mark } from "./timeline.ts";
import { type Evidence, lossesOf, onlyCopies, uncopiable } from "./uncopied.ts";

/** Where a rewind goes. `label` ends the sentence "The files are back to". */
export type Destination = { readonly snapshot: string; readonly label: string; readonly isUndo: boolean };

/** What a rewind would do. */
export type Listing = {
  /** A snapshot of the files when they were listed. */
  readonly present: string;
  /** The destination, with the user's versions of the files that the agent changed after them. */
  readonly target: string;
  /** From the present to the target, with who has changed each file since. `own` marks a version of the user's. */
  readonly changes: readonly (FileChange & { readonly authors: Authors; readonly own: boolean })[];
  /** Files that differ, but that only the user changed. */
  readonly spared: readonly string[];
  /** Files that cannot be put back, as something in their way could not be copied. */
  readonly blocked: readonly string[];
  /** Files that stay, as each may be the only copy of something. */
  readonly kept: readonly string[];
  /** What has changed or gone, and was never copied. Ignored build output does not count. */
  readonly lost: readonly { readonly path: string; readonly gone: boolean }[];
};

/**
 * `exposed` are the files that only the rules of the present ignore, of which some folders may be too full to copy. A
 * planned path that nobody changed is in the way, and the user's.
 */
export function listingOf(
  evidence: Evidence,
  { plan, target, histories, exposed }: {
    plan: { readonly present: string; readonly changes: readonly FileChange[]; readonly blocked: readonly string[] };
    target: string;
    histories: ReadonlyMap<string, History>;
    exposed: { readonly kept: readonly string[]; readonly leftOut: readonly LeftOut[] };
  },
): Listing {
  const planned = new Set([...plan.changes.map(({ path }) => path), ...plan.blocked]);
  const [kept, own] = [new Set(onlyCopies(evidence, plan.changes, histories)), ownVersions(histories)];
  const lost = lossesOf(evidence).filter(({ path }) =>
    !planned.has(path) && (!isBuildOutput(path) || evidence.leftOut.includes(path))
  ).map(({ path, gone }) => ({ path, gone }));
  const stuck = [...uncopiable(evidence, plan.changes), ...exposed.leftOut.map(({ path }) => path)];
  const named = new Set([...planned, ...lost.map(({ path }) => path)]);
  const differing = evidence.differences.filter(({ path, before, after }) =>
    after !== null && (before !== null || histories.get(path)?.authors === "user")
  );
  return {
    present: plan.present,
    target,
    changes: plan.changes.filter(({ path }) => !kept.has(path)).map((change) => ({
      ...change,
      authors: histories.get(change.path)?.authors ?? "user",
      own: own.has(change.path),
    })),
    spared: [...differing.map(({ path }) => path), ...exposed.kept].filter((path) => !named.has(path)),
    blocked: [...plan.blocked, ...stuck.filter((path) => !named.has(path))],
    kept: [...kept],
    lost,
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

/**
 * What is not as at the destination afterwards. The user changed `touched` while the dialog was open, `failed` was to be
 * put back and was not, and `remaining` is what a new snapshot shows against the target.
 */
export function aftermathOf(
  listing: Listing,
  { touched, failed, remaining }: Record<"touched" | "failed" | "remaining", readonly string[]>,
): { differing: string[]; spared: string[] } {
  const own = listing.changes.flatMap(({ path, own }) => own ? [path] : []);
  const theirs = new Set([...listing.spared, ...own, ...touched]);
  const differing = new Set([
    ...listing.lost.map(({ path }) => path),
    ...listing.kept,
    ...failed,
    ...listing.blocked,
    ...remaining.filter((path) => !theirs.has(path)),
  ]);
  return { differing: [...differing], spared: [...theirs].filter((path) => !differing.has(path)) };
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
