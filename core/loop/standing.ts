/** What a loop inherits from earlier ones. Its own first snapshot would hide what they did to the tests. */
import { findingsOf, type Inheritance, type Stretch } from "../proof/proof.ts";
import { pathMatcher } from "../proof/sides.ts";
import { type Loop, originOf } from "./loop.ts";
import { INTERRUPTED, type LoopState } from "./state.ts";

/** The work of a loop that paused before it was proved. Nobody saw where a crash left the files. */
function unprovedWork(loop: Loop, next: Loop): Stretch[] {
  const last = loop.iterations.at(-1);
  if (loop.outcome?.kind !== "paused" || (last?.proofs && loop.outcome !== INTERRUPTED)) return [];
  const [from, to] = [originOf(loop), (loop.outcome !== INTERRUPTED && last?.snapshot) || next.snapshot];
  return from && to && from !== to ? [{ from, to }] : [];
}

/** What earlier loops found or left unproved, and nobody has mended or accepted since. */
export function inheritanceOf({ loops }: LoopState, current: Loop): Inheritance | undefined {
  const earlier = loops.slice(0, loops.indexOf(current));
  const since = earlier.slice(earlier.findLastIndex(({ outcome }) => outcome?.kind === "done") + 1)
    .filter((loop) => loop.snapshot && loop.outcome);
  const open = since.map((loop, i) => {
    const proofs = loop.iterations.findLast(({ proofs }) => proofs)?.proofs?.filter(({ name }) => name !== "review");
    const findings = loop.options.aim ? [] : findingsOf(proofs);
    return {
      loop,
      files: findings.map(({ file }) => file ?? ""),
      unproved: unprovedWork(loop, since[i + 1] ?? current),
    };
  }).filter(({ loop, files, unproved }) => files.length + unproved.length > 0 && originOf(loop) !== originOf(current));
  const [first] = open;
  return first && {
    loop: first.loop.id,
    snapshot: originOf(first.loop)!,
    files: open.flatMap(({ files }) => files),
    unproved: open.flatMap(({ unproved }) => unproved),
    mayChange: open.flatMap(({ loop }) => loop.options.mayChange ?? [])
      .filter((glob) => !open.some(({ files }) => files.some(pathMatcher([glob])))),
  };
}
