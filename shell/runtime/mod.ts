/**
 * The runtime of pi-gearbox: all that a host needs besides the core. It drives the reducers, reads config files, jails
 * commands, runs checks, takes snapshots and proves a "done". It runs on Node and Deno, and knows no host by name.
 * `docs/hosts.md` walks through a host's duties.
 *
 * @module
 */

import type { Line } from "../../core/markdown/types.ts";

export { Runtime } from "./runtime.ts";
export type { Admission, AgentPort, Host, StorePort, UiPort } from "./ports.ts";
export { DISK, expandHome, realPath } from "./disk.ts";
export { type ProveRequest, proveWork } from "./proof/standalone.ts";

/** Loads the function that turns Markdown, such as a plan, into styled lines for a terminal. */
export async function loadMarkdown(): Promise<(text: string) => Line[]> {
  return (await import("../../core/markdown/render.ts")).renderMarkdown;
}
