/** What is known of the project's files at one moment. */

/** The files at one moment. Outside git there is no snapshot, and in a huge folder no fingerprint either. */
export type TreeState = { readonly snapshot?: string; readonly fingerprint?: string; readonly error?: string };

/** A file that differs between two snapshots. The path is from the project's root. */
export type FileChange = { readonly path: string; readonly status: "added" | "changed" | "deleted" };

/** What a snapshot is taken for. It comes back with the snapshot. */
export type Occasion =
  | { readonly type: "approval"; readonly plan: number }
  | { readonly type: "run"; readonly run: number }
  | { readonly type: "iteration"; readonly loop: number; readonly n: number };
