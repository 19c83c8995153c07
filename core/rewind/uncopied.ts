/** What a rewind can tell of files that no snapshot holds, from their sizes and times alone. */
import { foldersOf } from "../snapshots/coverage.ts";
import type { Edit, FileChange, OnDisk, Stamp, Version } from "../snapshots/snapshot.ts";
import { basename } from "../util/path.ts";
import type { History } from "./authors.ts";
import { type Span, spanAt } from "./timeline.ts";

/** Something that was never copied, and that the agent may have changed or removed. */
export type Loss = Stamp & { readonly gone: boolean };

/** What is known of the files since a point. */
export type Evidence = {
  readonly spans: readonly Span[];
  /** Those of each span. */
  readonly edits: readonly (readonly Edit[])[];
  /** From the present to the point. */
  readonly differences: readonly Edit[];
  readonly expected: ReadonlyMap<string, Stamp>;
  /** What is too much for a snapshot now. */
  readonly leftOut: readonly string[];
  /** Looks at a path as it is now. */
  readonly look: (path: string) => OnDisk | undefined;
};

function isSame(a: Stamp | undefined, b: Stamp | undefined): boolean {
  return a && b ? a.size === b.size && a.modified === b.modified : a === b;
}

function byPath(stamps: readonly Stamp[] = []): Map<string, Stamp> {
  return new Map(stamps.map((stamp) => [stamp.path, stamp]));
}

/** What would be there uncopied if only the user had changed anything since the first span began. */
export function expectedStamps(spans: readonly Span[], now: readonly Stamp[]): Map<string, Stamp> {
  const expected = byPath(spans[0]?.uncopied);
  spans.forEach(({ by, uncopied }, i) => {
    const end = i + 1 < spans.length ? spans[i + 1]!.uncopied : now;
    if (by !== "user" || !uncopied || !end) return;
    const [before, after] = [byPath(uncopied), byPath(end)];
    for (const path of before.keys()) if (!after.has(path)) expected.delete(path);
    for (const [path, stamp] of after) if (!isSame(before.get(path), stamp)) expected.set(path, stamp);
  });
  return expected;
}

export function lossesOf({ expected, look }: Evidence): Loss[] {
  return [...expected.values()].flatMap((stamp) => {
    const now = look(stamp.path);
    return isSame(stamp, now) ? [] : [{ ...stamp, gone: !now }];
  });
}

/**
 * The edits of each span, after those that only a file's times show: when a new one was made, and when it last changed.
 * `exposed` are the new files that the rules of the present ignore, and those of the point do not.
 */
export function editsWithTimes(
  { spans, edits, differences, expected, leftOut, look }: Evidence,
  exposed: readonly string[] = [],
): Edit[][] {
  const surfaced = edits.flat().flatMap(({ path, before, after }) => before === null && after ? [path] : []);
  const added = new Set(differences.flatMap(({ path, after }) => after === "" ? [path] : []));
  const fresh = [...surfaced.filter((path) => added.has(path)), ...exposed].filter((path) => !expected.has(path));
  const timed = spans.map((): Edit[] => []);
  const add = (path: string, time: "born" | "touched", before: Version): unknown =>
    timed[spanAt(spans, look(path)?.[time] ?? 0)]?.push({ path, before, after: null });
  for (const path of new Set(fresh)) add(path, "born", "");
  for (const path of new Set([...surfaced, ...exposed, ...leftOut])) add(path, "touched", null);
  return edits.map((seen, i) => {
    const known = new Set(seen.flatMap(({ path, before }) => before === null ? [] : [path]));
    return [...timed[i]!.filter(({ path }) => !known.has(path)), ...seen];
  });
}

/** What the agent may have made that cannot be copied, and so stays: large files, and repositories around `changes`. */
export function uncopiable({ spans, expected, leftOut, look }: Evidence, changes: readonly FileChange[]): string[] {
  const isAgents = (time = 0): boolean => (spans[spanAt(spans, time)]?.by ?? "user") !== "user";
  const repositories = [...foldersOf(changes.map(({ path }) => path))].map((folder) => `${folder}/.git`);
  return [
    ...leftOut.filter((path) => !expected.has(path) && isAgents(look(path)?.touched)),
    ...repositories.filter((path) => isAgents(look(path)?.born)),
  ];
}

/** The files among `changes` that may be the only copy of something never copied, as the agent moved or copied it there. */
export function onlyCopies(
  evidence: Evidence,
  changes: readonly FileChange[],
  histories: ReadonlyMap<string, History>,
): string[] {
  const { spans, differences, look } = evidence;
  const versions = new Map(differences.map(({ path, before }) => [path, before]));
  const gone = lossesOf(evidence).filter(({ gone }) => gone);
  const comingBack = new Set([...histories.values()].flatMap(({ base }) => base.version || []));
  // An old file under a new name is most often one that was renamed and then edited.
  const missing = new Set(changes.flatMap(({ path, status }) => status === "added" ? [basename(path)] : []));
  const mayBeRenamed = (path: string): boolean => gone.length === 0 ? missing.size > 0 : missing.has(basename(path));
  return changes.filter(({ path, status }) => {
    const file = status === "added" ? undefined : look(path);
    if (!file || file.links > 1 || comingBack.has(versions.get(path) ?? "")) return false;
    if (gone.some((stamp) => isSame(stamp, file))) return true;
    if (status === "changed") return false;
    const maker = spans[spanAt(spans, file.born)];
    const isOlder = file.born < (histories.get(path)?.since ?? 0) &&
      (!maker || (maker.by === "user" && maker.rewound.length === 0));
    return isOlder ? !mayBeRenamed(path) : gone.some(({ size }) => size && size === file.size);
  }).map(({ path }) => path);
}
