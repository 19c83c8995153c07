/** Tells the agent's changes from those of the user and the checks. */
import type { Say, Stretch } from "../../../core/proof/proof.ts";
import { follow } from "../../../core/proof/reach.ts";
import { isWork, sideFinder } from "../../../core/proof/sides.ts";
import { historiesOf, ownVersions } from "../../../core/rewind/authors.ts";
import { type Span, spansSince, type TreeState } from "../../../core/rewind/timeline.ts";
import type { Edit } from "../../../core/snapshots/snapshot.ts";
import type { Snapshots } from "./snapshots.ts";

export async function pathsChanged({ store }: Snapshots, { from, to }: Stretch): Promise<string[]> {
  return from === to ? [] : (await store.changes(from, to)).map(({ path }) => path);
}

/** The edits of each span. One that is still open ends at `end`. */
export async function editsIn({ store }: Snapshots, spans: readonly Span[], end: string): Promise<Edit[][]> {
  const edits: Edit[][] = [];
  for (const { from, to } of spans) edits.push(await store.edits(from, to ?? end));
  return edits;
}

/**
 * What the user has changed, as in a pause: the source that only they changed, and a snapshot like `from` but with
 * their version of each test, and of each file that the agent went on to change.
 */
export async function usersPart(
  snapshots: Snapshots,
  { from, to }: Stretch,
  testPaths: readonly string[],
): Promise<{ paths: string[]; from: string }> {
  const spans = spansSince(snapshots.marks(), from, () => true);
  if (spans.every(({ by }) => by !== "user")) return { paths: [], from };
  const histories = historiesOf(spans, await editsIn(snapshots, spans, to));
  const paths = [...histories].flatMap(([path, { authors }]) => authors === "user" ? [path] : []);
  const sideOf = sideFinder({ reached: follow([], new Map()), testPaths });
  const own = ownVersions(histories);
  for (const path of paths) if (sideOf(path) !== "source") own.set(path, to);
  return { paths: paths.filter((path) => !own.has(path)), from: await snapshots.store.blend(from, own) };
}

/**
 * The changed paths, if the checks wrote every one of them in these rounds. Beside any other change they count as work,
 * since a check may rewrite a test's expected output to suit that change.
 */
export async function writtenByChecks(
  snapshots: Snapshots,
  work: Stretch & { readonly say: Say },
  all: readonly Stretch[],
): Promise<string[]> {
  const rounds = all.slice(Math.max(0, all.findLastIndex(({ from }) => from === work.from)));
  if (rounds.every(({ from, to }) => from === to)) return [];
  const changes = await snapshots.store.changes(work.from, work.to);
  const changed = new Set(changes.filter((change) => isWork(change, work.say)).map(({ path }) => path));
  for (let i = rounds.length; i >= 0; i--) {
    const between = { from: rounds[i - 1]?.to ?? work.from, to: rounds[i]?.from ?? work.to };
    if ((await pathsChanged(snapshots, between)).some((path) => changed.has(path))) return [];
  }
  return [...changed];
}

/** Takes back the changes of a stretch. If any of its files has changed again since, somebody has built on it, and all stay. */
export async function takeBack(
  snapshots: Snapshots,
  work: Stretch,
): Promise<{ paths: string[]; tree: TreeState } | undefined> {
  const { store } = snapshots;
  if (!await store.has(work.from) || !await store.has(work.to)) return undefined;
  const changed = await pathsChanged(snapshots, work);
  const plan = await store.planRestore(work.from, changed);
  const since = new Set(await pathsChanged(snapshots, { from: work.to, to: plan.present }));
  if (changed.some((path) => since.has(path))) return undefined;
  const { differing } = await store.restore(work.from, plan);
  const paths = plan.changes.map(({ path }) => path).filter((path) => !differing.includes(path));
  return { paths, tree: await snapshots.mark() };
}
