/** Lists and carries out a rewind. */
import type { Input } from "../../../core/protocol/input.ts";
import { historiesOf, ownVersions, pathsToRewind } from "../../../core/rewind/authors.ts";
import {
  aftermathOf,
  type Destination,
  type Listing,
  listingOf,
  markOfRewind,
  stillConfirmed,
} from "../../../core/rewind/rewind.ts";
import type { Span, TreeState } from "../../../core/rewind/timeline.ts";
import { editsWithTimes, type Evidence, expectedStamps } from "../../../core/rewind/uncopied.ts";
import { among, isRules } from "../../../core/snapshots/coverage.ts";
import { withinCount } from "../../../core/snapshots/limits.ts";
import { listed } from "../../../core/util/text.ts";
import { editsIn } from "./authors.ts";
import type { Snapshots } from "./snapshots.ts";

export async function listRewind(snapshots: Snapshots, to: Destination, spans: readonly Span[]): Promise<Listing> {
  const store = await snapshots.ready();
  if (!await store.has(to.snapshot)) {
    throw new Error("That snapshot is no longer in the store, which is pruned by age and size.");
  }
  const { snapshot: now, leftOut = [], error } = await snapshots.take();
  if (!now) throw new Error(`Nothing was changed, as no snapshot could be taken first: ${error}`);
  const evidence: Evidence = {
    spans,
    edits: await editsIn(snapshots, spans, now),
    differences: await store.edits(now, to.snapshot),
    expected: expectedStamps(spans, store.stamps(now)),
    leftOut: pathsOf(leftOut),
    look: (path) => store.look(path),
  };
  const held = historiesOf(spans, editsWithTimes(evidence));
  const target = await store.blend(to.snapshot, ownVersions(held));
  const ignored = pathsToRewind(held).some(isRules) ? await store.exposed(now, target) : [];
  const exposed = withinCount(ignored.filter((path) => !among(evidence.leftOut)(path)), 0);
  const histories = historiesOf(spans, editsWithTimes(evidence, exposed.kept));
  const plan = await store.planRestore(target, pathsToRewind(histories));
  return listingOf(evidence, { plan, target, histories, exposed });
}

export async function applyRewind(snapshots: Snapshots, to: Destination, listing: Listing): Promise<Input> {
  const { store } = snapshots;
  const plan = await store.planRestore(listing.target, pathsOf(listing.changes));
  const touched = await store.changes(listing.present, plan.present);
  const changes = stillConfirmed(plan.changes, listing, touched);
  snapshots.append(markOfRewind(plan.present, to, changes));
  const { differing } = await store.restore(listing.target, { present: plan.present, changes });
  const { snapshot: after } = await snapshots.mark();
  const applied = new Set(changes);
  const skipped = pathsOf(plan.changes.filter((change) => !applied.has(change)));
  const outcome = aftermathOf(listing, {
    touched: pathsOf(touched),
    failed: [...differing, ...skipped, ...plan.blocked],
    remaining: after ? pathsOf(await store.changes(after, listing.target)) : [],
  });
  return { type: "rewind_finished", to, undo: plan.present, ...outcome };
}

function pathsOf(files: readonly { readonly path: string }[]): string[] {
  return files.map(({ path }) => path);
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
