/** Who changed each file since a point, and which version is left when the agent's changes are taken back. */
import type { Edit, Version } from "../snapshots/snapshot.ts";
import type { Span } from "./timeline.ts";

/** Whose changes a rewind would take from a file: the agent's, the user's, those of both, or nobody knows whose. */
export type Authors = Span["by"] | "both";

/** A version of a file. One that the user made comes with the snapshot that holds it, unless that is the present. */
type Base = { readonly version: Version; readonly snapshot?: string };

export type History = {
  readonly authors: Authors;
  /** The file as it was before the agent changed it. */
  readonly base: Base;
  /** When the span began in which the agent did so. */
  readonly since?: number;
  /** What the user last made of the agent's version. */
  readonly reworked?: Base;
};

/** The history of each path that has changed. `edits` has those of each span. */
export function historiesOf(spans: readonly Span[], edits: readonly (readonly Edit[])[]): Map<string, History> {
  const histories = new Map<string, History>();
  spans.forEach((span, i) => {
    const rewound = new Set(span.rewound);
    const rewoundNext = new Set(spans[i + 1]?.rewound);
    const seen = new Set(edits[i]!.map(({ path }) => path));
    const unseen = span.rewound.filter((path) => !seen.has(path)).map((path) => ({ path, before: "", after: null }));
    for (const edit of [...edits[i]!, ...unseen]) {
      const past = histories.get(edit.path);
      const history = edit.before === null && edit.after !== null && !rewound.has(edit.path)
        ? firstCopied(past, edit, span, rewoundNext.has(edit.path))
        : edited(past, edit, span, rewound.has(edit.path));
      if (history) histories.set(edit.path, history);
      else histories.delete(edit.path);
    }
  });
  return histories;
}

/** Being copied for the first time is no change. A file of unknown origin is the user's, unless a rewind is to delete it. */
function firstCopied(past: History | undefined, { after }: Edit, span: Span, forRewind: boolean): History {
  if (past && past.authors !== "user") return past;
  return forRewind && !past
    ? { authors: "unknown", base: { version: "" } }
    : { authors: "user", base: { version: after, snapshot: span.to } };
}

/** A file that is as it was at the point has no history. */
function edited(past: History | undefined, { before, after }: Edit, span: Span, rewound: boolean): History | undefined {
  const made = { version: after, snapshot: span.to };
  const by = rewound ? "agent" : span.by;
  const open = past?.authors === "user" ? undefined : past;
  if (by === "user" && !open) return { authors: "user", base: made };
  const base = past?.base ?? { version: rewound ? before ?? "" : before };
  if (after !== null && after === base.version) {
    if (open?.reworked && by !== "user" && !rewound) return { authors: by, base: open.reworked, since: span.time };
    return base.snapshot ? { authors: "user", base } : undefined;
  }
  if (!open) return { authors: by, base, since: span.time };
  if (by === "user") return { ...open, authors: "both", reworked: made };
  return { ...open, authors: open.authors === by || open.authors === "both" ? open.authors : "unknown" };
}

/** The paths that a rewind takes back: those that the agent may have changed, from a version that was copied. */
export function pathsToRewind(histories: ReadonlyMap<string, History>): string[] {
  return [...histories].flatMap(([path, { authors, base }]) =>
    authors === "user" || base.version === null ? [] : [path]
  );
}

/** For each of those that goes back to a version of the user's, the snapshot that holds it. */
export function ownVersions(histories: ReadonlyMap<string, History>): Map<string, string> {
  return new Map(
    pathsToRewind(histories).flatMap((path) => {
      const { snapshot } = histories.get(path)!.base;
      return snapshot ? [[path, snapshot]] : [];
    }),
  );
}
