/**
 * The timeline of a session's files: its snapshots in order, and who had the files between each two. It is what lets a
 * rewind take back the agent's changes and spare the user's. All branches and forks of a session share one.
 */
import type { LeftOut, Stamp } from "../snapshots/snapshot.ts";
import { listOf, NUMBER, object, oneOf, parseJson, readAs, type Schema, STRING, STRINGS } from "../util/schema.ts";
import { oneLine } from "../util/text.ts";

/** The files at one moment, or why there is no snapshot of them. */
export type TreeState = { readonly snapshot?: string; readonly leftOut?: readonly LeftOut[]; readonly error?: string };

/** What a snapshot is taken for. It comes back with the snapshot. */
export type Occasion =
  | { readonly type: "approval"; readonly plan: number }
  | { readonly type: "run"; readonly run: number }
  | { readonly type: "iteration"; readonly loop: number; readonly n: number };

/** Who may be changing the files. */
export type Holder = "agent" | "user";

/** A moment that `/loop-rewind` offers, such as "after iteration 2 of loop 1", and a few words on it. */
export type Point = { readonly moment: string; readonly about: string };

/** One snapshot on the timeline. */
export type Mark = {
  readonly snapshot: string;
  readonly time?: number;
  /** Who had the files up to here, and who has them from here on. */
  readonly by: Holder;
  readonly next: Holder;
  readonly point?: Point;
  /** What was there that the snapshot does not hold. */
  readonly uncopied?: readonly Stamp[];
  /** A rewind began here. It went to this snapshot, and touched only these paths. */
  readonly rewind?: { readonly to: string; readonly paths: readonly string[] };
};

/** A stretch of the timeline, which ends in the present if it has no `to`. Where nobody saw its end, `by` is unknown. */
export type Span = {
  readonly from: string;
  readonly to?: string;
  readonly by: Holder | "unknown";
  /** The paths that a rewind changed in it. They count as the agent's, so that the rewind can be undone. */
  readonly rewound: readonly string[];
} & Pick<Mark, "time" | "uncopied">;

const HOLDER = oneOf("agent", "user");
const MARK: Schema<Mark> = object({ snapshot: STRING, by: HOLDER, next: HOLDER }, {
  time: NUMBER,
  uncopied: listOf(object({ path: STRING }, { size: NUMBER, modified: NUMBER })),
  point: object({ moment: STRING, about: STRING }),
  rewind: object({ to: STRING, paths: STRINGS }),
});

/** The marks in a journal, one to a line. A torn line is passed over, and the span around it is then unknown. */
export function readJournal(text: string): Mark[] {
  return text.split("\n").flatMap((line) => {
    const mark = readAs(MARK, parseJson(line));
    return typeof mark === "string" ? [] : [mark];
  });
}

/**
 * The spans from a point to the present. Neighbours with one holder are joined. Moments with the same files share a
 * snapshot, so it is the last mark of `snapshot` that `isPoint`, or else the last of all.
 */
export function spansSince(marks: readonly Mark[], snapshot: string, isPoint: (mark: Mark) => boolean): Span[] {
  const own = marks.filter((mark) => mark.snapshot === snapshot);
  const start = marks.lastIndexOf(own.findLast(isPoint) ?? own.at(-1)!);
  if (start < 0) return [{ from: snapshot, by: "unknown", rewound: [] }];
  const spans: Span[] = [];
  for (let i = start; i < marks.length; i++) {
    const [{ snapshot: from, next, rewind, time, uncopied }, end] = [marks[i]!, marks[i + 1]];
    const span: Span = {
      from,
      to: end?.snapshot,
      by: next === (end?.by ?? "user") ? next : "unknown",
      rewound: rewind?.paths ?? [],
      time,
      uncopied,
    };
    const last = spans.at(-1);
    if (last?.by === span.by && last.rewound.length + span.rewound.length === 0) {
      spans[spans.length - 1] = { ...last, to: span.to };
    } else spans.push(span);
  }
  return spans;
}

/** The index of the span in which a time lies, or -1 if it lies before them all or they have no times. */
export function spanAt(spans: readonly Span[], time: number): number {
  return spans.findLastIndex((span) => span.time !== undefined && span.time < time);
}

/** The rewinds that `undo` has yet to go back through, the next one last. */
export function undoable(marks: readonly Mark[]): Mark[] {
  const stack: Mark[] = [];
  for (const mark of marks) {
    if (mark.rewind?.to === stack.at(-1)?.snapshot && mark.point?.moment === BEFORE_UNDO) stack.pop();
    else if (mark.rewind) stack.push(mark);
  }
  return stack;
}

export const BEFORE_REWIND = "before a rewind";
export const BEFORE_UNDO = "before an undo";

export function iterationPoint(loop: number, n: number, progress: string): Point {
  return { moment: `after iteration ${n} of loop ${loop}`, about: oneLine(progress, 80) || "no checkpoint" };
}

export function loopPoint(objective: string, resumed?: number): Point {
  return { moment: resumed ? `before loop ${resumed} was resumed` : "before the loop", about: oneLine(objective, 80) };
}

export function approvalPoint(goal: string): Point {
  return { moment: "at the plan's approval", about: oneLine(goal, 80) };
}
