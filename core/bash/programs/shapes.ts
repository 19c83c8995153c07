/** Rows that many programs share. */
import type { Spec } from "../row.ts";

/** Runs the command that follows, in an environment of the project's making. */
export const RUNNER: Spec = { is: "run", wraps: 0 };

/** Runs the project's own tasks by name. */
export const TASKS: Spec = { reader: "task" };

/** Loads the project's code or plugins, even to print its help. */
export const LOADS_PROJECT: Spec = { is: "run", opaque: true };

/** Rewrites the files that it is given, or the whole project, and may load plugins to do so. */
export const REWRITES: Spec = { is: "write", writes: "trees", opaque: true };

/** Asks a registry or a server, and changes nothing. */
export const QUERY: Spec = { reach: "network" };

/** Checks, unless one of `options` makes it rewrite. */
export function fixesWith(options: string, takes?: string): Spec {
  return { is: "run", takes, when: { [options]: REWRITES } };
}

/** Rewrites, unless one of `options` makes it only check. */
export function checksWith(options: string, takes?: string): Spec {
  return { ...REWRITES, takes, when: { [options]: "run" } };
}

/** Reaches outside, unless it is only rehearsed. */
export const OUTWARD: Spec = { is: "destroy", when: { "--dry-run": "run" } };
export const INSTALLS: Spec = { ...OUTWARD, risk: "project_install" };
export const INSTALLS_GLOBALLY: Spec = { ...OUTWARD, risk: "global_install" };
export const PUBLISHES: Spec = { ...OUTWARD, risk: "push" };
export const DEPLOYS: Spec = { ...OUTWARD, risk: "service" };
