/**
 * The runtime of pi-gearbox: all that a host needs besides the core. It drives the reducers, reads config files, jails
 * commands, runs checks, takes snapshots and proves a "done". It runs on Node and Deno, and knows no host by name.
 * `docs/hosts.md` walks through a host's duties.
 *
 * @module
 */

export { Runtime } from "./runtime.ts";
export type { Admission } from "./gate.ts";
export type { AgentPort, Host, StorePort, UiPort } from "./ports.ts";
export { expandHome, realPath } from "./disk.ts";
export { type ProveRequest, proveWork } from "./proof/standalone.ts";
