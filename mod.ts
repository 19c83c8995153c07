/**
 * The pure core of pi-gearbox: a classifier for shell commands, the gate for tool calls, the reader of approvals, and
 * the reducers behind modes, plans and loops. It needs no Pi and no permissions.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { classifyCommand } from "@pi-gearbox/core";
 *
 * const { effect, parts } = classifyCommand("npm test && git push", { cwd: "/project", home: "/home/user", tempDir: "/tmp" });
 * assert.equal(effect, "destroy");
 * assert.deepEqual(parts.map((part) => part.effect), ["run", "destroy"]);
 * ```
 *
 * @module
 */

export { classifyCommand } from "./core/bash/classify.ts";
export type { Classification, CommandEffect, CommandPart, Disk, Place, Reach, Target } from "./core/bash/command.ts";
export { judgeToolCall } from "./core/guard/verdict.ts";
export {
  type Grant,
  type Jail,
  type Rules,
  type Site,
  siteOf,
  type ToolCall,
  type Verdict,
} from "./core/guard/rules.ts";

export { readApproval, type Reading } from "./core/approval/reader.ts";

export { BUILTIN_CONFIG } from "./core/builtin.ts";
export { type ConfigFile, type ConfigResult, parseConfig } from "./core/modes/config.ts";
export type { BashPolicy, Config, Mode, ModelChoice, Permissions } from "./core/modes/mode.ts";

export { step } from "./core/step.ts";
export { aroundOf, initialState, type State } from "./core/state.ts";
export { type Entry, writeEntry } from "./core/entry.ts";
export type * from "./core/event.ts";
export type * from "./core/effect.ts";

export type { Around, Output, Step } from "./core/reducer.ts";
export { type ModesState, stepModes } from "./core/modes/reducer.ts";
export { type GuardState, stepGuard } from "./core/guard/reducer.ts";
export { stepApproval } from "./core/approval/reducer.ts";
export { stepLoops } from "./core/loop/reducer.ts";
export type { Plan } from "./core/approval/plan.ts";
export type { ApprovalState, Progress } from "./core/approval/state.ts";
export type {
  Blueprint,
  Check,
  CheckResult,
  Iteration,
  Loop,
  LoopState,
  Outcome,
  Run,
  Usage,
} from "./core/loop/loop.ts";
export type { LoopOptions } from "./core/loop/options.ts";
export type { ContextState } from "./core/context.ts";
