/** The marks that a branch's own entries imply. They stand in where there is no journal, as in a session of format 1. */
import type { Entry } from "../protocol/entry.ts";
import {
  approvalPoint,
  BEFORE_REWIND,
  BEFORE_UNDO,
  iterationPoint,
  loopPoint,
  type Mark,
  type Point,
  undoable,
} from "./timeline.ts";

export function storedMarks(entries: readonly Entry[]): Mark[] {
  const marks: Mark[] = [];
  const objectives = new Map<number, string>();
  let goal = "";
  const begins = (snapshot: string | undefined, point: Point): unknown =>
    snapshot && marks.push({ snapshot, by: "user", next: "agent", point });
  for (const entry of entries) {
    if (entry.type === "plan") goal = entry.plan.goal;
    else if (entry.type === "plan_baseline") begins(entry.snapshot, approvalPoint(goal));
    else if (entry.type === "loop") objectives.set(entry.id, entry.blueprint.objective);
    else if (entry.type === "loop_start") begins(entry.snapshot, loopPoint(objectives.get(entry.id) ?? ""));
    else if (entry.type === "iteration" && entry.iteration.snapshot) {
      const { snapshot, progress } = entry.iteration;
      marks.push({ snapshot, by: "agent", next: "agent", point: iterationPoint(entry.id, entry.n, progress) });
    } else if (entry.type === "loop_end" && marks.at(-1)?.by === "agent") marks.push({ ...marks.pop()!, next: "user" });
    else if (entry.type === "rewind") {
      const isUndo = entry.to === undoable(marks).at(-1)?.snapshot && entry.to !== undefined;
      const point = { moment: isUndo ? BEFORE_UNDO : BEFORE_REWIND, about: `to ${entry.label}` };
      marks.push({ snapshot: entry.undo, by: "user", next: "agent", point, rewind: { to: entry.to ?? "", paths: [] } });
      if (entry.to) marks.push({ snapshot: entry.to, by: "agent", next: "user" });
    }
  }
  return marks;
}

/** The journal, after those stored marks that came before it began. */
export function wholeTimeline(stored: readonly Mark[], journal: readonly Mark[]): Mark[] {
  const journalled = new Set(journal.flatMap(({ snapshot, point }) => point ? [snapshot] : []));
  const first = stored.findIndex(({ snapshot }) => journalled.has(snapshot));
  return [...first < 0 ? stored : stored.slice(0, first), ...journal];
}
