/** "Done" as a list of proofs, and the outcome that such a list comes to. */

/** Something that a proof found, with as much of its place as is known. */
export type Finding = { readonly text: string; readonly file?: string; readonly line?: number; readonly test?: string };

/** One question about a claim of "done", and its answer. A proof that could not run is `unknown`, never `pass`. */
export type Proof = {
  readonly name: string;
  readonly verdict: "pass" | "fail" | "unknown";
  /** What it showed, or why it could not tell. */
  readonly summary: string;
  /** What a person must look at. A proof that fails with none only leaves the work unverified. */
  readonly findings: readonly Finding[];
  /** What it found that the user has excused. */
  readonly notes?: readonly string[];
};

/** How a loop ended. */
export type Outcome = {
  readonly kind: "done" | "unverified" | "review" | "paused";
  readonly reason: string;
  readonly notes: readonly string[];
  readonly proofs: readonly Proof[];
};

export const EXIT_CODES: Readonly<Record<Outcome["kind"], number>> = { done: 0, paused: 2, unverified: 3, review: 3 };

export function paused(reason: string): Outcome {
  return { kind: "paused", reason, notes: [], proofs: [] };
}

export function proof(
  name: string,
  verdict: Proof["verdict"],
  summary: string,
  findings: readonly Finding[] = [],
): Proof {
  return { name, verdict, summary, findings };
}

/** What the user has said may happen. */
export type Say = {
  readonly mayChange?: readonly string[];
  readonly keepGreen?: boolean;
  /** The files that an approved plan names. */
  readonly planFiles?: readonly string[];
  /** Files whose change is no part of the work, such as the plan's own. */
  readonly noWork?: readonly string[];
};

/** An earlier loop whose findings in these files still stand, and the snapshot from before it. */
export type Standing = { readonly loop: number; readonly snapshot: string; readonly files: readonly string[] };

export function unproved(why: string): Proof[] {
  return ["replay", "ledger", "control", "scan"].map((name) => proof(name, "unknown", why));
}

/** The files from one snapshot to a later one. */
export type Stretch = { readonly from: string; readonly to: string };

/** Besides the files with findings, all that changed in `unproved` is in doubt, but for what those loops were allowed. */
export type Inheritance = Standing & { readonly unproved: readonly Stretch[]; readonly mayChange: readonly string[] };

export function findingsOf(proofs: readonly Proof[] = []): Finding[] {
  return proofs.flatMap(({ findings }) => findings);
}
