/** Which snapshots are given up. */

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const MAX_AGE = 30 * DAY;
export const MAX_STORE_BYTES = 2 * 1024 ** 3;
/** So many of the current project's snapshots are kept, whatever their age and size. */
export const NEWEST_KEPT = 10;

export type Kept = { readonly id: string; readonly usedAt: number };
export type ProjectStore = { readonly name: string; readonly bytes: number; readonly snapshots: readonly Kept[] };

export function isPruneDue(prunedAt: number | undefined, now: number): boolean {
  return prunedAt === undefined || Math.abs(now - prunedAt) >= DAY;
}

/**
 * The snapshots to drop: all that are too old, then the oldest until the rest fit. Snapshots share their files, so each
 * counts for an equal part of its project. One from the last hour may be in use by another process.
 */
export function toPrune(
  stores: readonly ProjectStore[],
  current: string,
  now: number,
): { readonly name: string; readonly id: string }[] {
  let total = stores.reduce((sum, { bytes }) => sum + bytes, 0);
  const candidates = stores.flatMap(({ name, bytes, snapshots }) =>
    [...snapshots].sort((a, b) => b.usedAt - a.usedAt).slice(name === current ? NEWEST_KEPT : 0)
      .map((snapshot) => ({ ...snapshot, name, share: bytes / snapshots.length }))
  ).sort((a, b) => a.usedAt - b.usedAt);
  const dropped = [];
  for (const { name, id, usedAt, share } of candidates) {
    if (now - usedAt <= (total > MAX_STORE_BYTES ? HOUR : MAX_AGE)) break;
    dropped.push({ name, id });
    total -= share;
  }
  return dropped;
}
