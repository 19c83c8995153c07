/** Lists and carries out a rewind. */
import type { Input } from "../../../core/protocol/input.ts";
import {
  type Destination,
  type Listing,
  listingOf,
  markOfRewind,
  pathsToRewind,
  stillConfirmed,
} from "../../../core/rewind/rewind.ts";
import { authorsOf, type Span, type TreeState } from "../../../core/rewind/timeline.ts";
import { listed } from "../../../core/util/text.ts";
import type { Snapshots } from "./snapshots.ts";

export async function listRewind(snapshots: Snapshots, to: Destination, spans: readonly Span[]): Promise<Listing> {
  const store = await snapshots.ready();
  if (!await store.has(to.snapshot)) {
    throw new Error("That snapshot is no longer in the store, which is pruned by age and size.");
  }
  const { snapshot: now, error } = await snapshots.take();
  if (!now) throw new Error(`Nothing was changed, as no snapshot could be taken first: ${error}`);
  const changes: string[][] = [];
  for (const span of spans) changes.push((await store.changes(span.from, span.to ?? now)).map(({ path }) => path));
  const authors = authorsOf(spans, changes);
  const plan = await store.planRestore(to.snapshot, pathsToRewind(authors));
  return listingOf(plan, authors, await store.changes(now, to.snapshot));
}

export async function applyRewind(snapshots: Snapshots, to: Destination, listing: Listing): Promise<Input> {
  const { store } = snapshots;
  const plan = await store.planRestore(to.snapshot, listing.changes.map(({ path }) => path));
  const changes = stillConfirmed(plan.changes, listing, await store.changes(listing.present, plan.present));
  snapshots.append(markOfRewind(plan.present, to, changes));
  const { differing } = await store.restore(to.snapshot, { present: plan.present, changes });
  await snapshots.mark();
  const applied = new Set(changes);
  const skipped = plan.changes.filter((change) => !applied.has(change)).map(({ path }) => path);
  const left = [...new Set([...differing, ...skipped, ...plan.blocked, ...listing.blocked])];
  return { type: "rewind_finished", to, undo: plan.present, differing: left, spared: listing.spared };
}

/** Puts all files back for a loop that aims at a number. The iteration's own snapshot holds what is undone. */
export async function revert(snapshots: Snapshots, to: string): Promise<TreeState> {
  await snapshots.taken;
  const { store } = snapshots;
  const plan = await store.planRestore(to);
  const { differing } = await store.restore(to, plan);
  const tree = await snapshots.mark();
  const left = [...differing, ...plan.blocked];
  return left.length > 0 ? { error: `${listed(left)} still differ` } : tree;
}
