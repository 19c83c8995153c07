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
export type {
  Classification,
  CommandEffect,
  CommandPart,
  Disk,
  Place,
  Reach,
  Risk,
  Target,
} from "./core/bash/command.ts";
export { judgeToolCall } from "./core/guard/verdict.ts";
export {
  type Grant,
  type Jail,
  type Rules,
  type Secured,
  type Site,
  siteOf,
  type Stake,
  type ToolCall,
  type Verdict,
} from "./core/guard/rules.ts";
export type { HostFiles } from "./core/guard/protection.ts";

export { readApproval, type Reading } from "./core/approval/reader.ts";

export { BUILTIN_CONFIG } from "./core/modes/builtin.ts";
export { type FileToRead, parseConfig } from "./core/modes/config.ts";
export type {
  BashPolicy,
  Config,
  ConfigFile,
  ConfigResult,
  Mode,
  ModelChoice,
  Offer,
  Permissions,
  Source,
} from "./core/modes/mode.ts";

export { step } from "./core/step.ts";
export { initialState, situationOf, situationOf as aroundOf, type State } from "./core/state.ts";
export type {
  AgentInput,
  Answer,
  HistoryItem,
  Input,
  MessageRef,
  SessionInput,
  UserInput,
} from "./core/protocol/input.ts";
export type * from "./core/protocol/effect.ts";
export { type Entry, writeEntry } from "./core/protocol/entry.ts";
export { tidyInput, TOOLS, toolsFor, type ToolSpec } from "./core/protocol/tools.ts";
export { type Command, COMMANDS, completeMode } from "./core/session/commands.ts";
export type { Setup } from "./core/session/setup.ts";
export { oneLine, printable, shellQuote } from "./core/util/text.ts";

export type { Event, Output, Situation, Step } from "./core/reducer.ts";
export type * from "./core/protocol/signal.ts";
export { type ModesState, stepModes } from "./core/modes/reducer.ts";
export { stepGuard } from "./core/guard/reducer.ts";
export { stepApproval } from "./core/approval/reducer.ts";
export { stepLoops } from "./core/loop/reducer.ts";
export type { SessionState } from "./core/session/reducer.ts";
export type { DialogsState } from "./core/dialogs/reducer.ts";
export type { Asked, GuardState } from "./core/guard/state.ts";
export type { Line, Style, StyledText } from "./core/markdown/types.ts";
export type { Build, BuildOptions, Plan, PlanFile, PlanReading, PlanSource, Progress } from "./core/approval/plan.ts";
export type { ApprovalState } from "./core/approval/state.ts";
export type { Blueprint, Check, CheckResult, Iteration, Loop, LoopRequest, Round, Usage } from "./core/loop/loop.ts";
export type { Asking, Failures, Held, Run, RunBase, Underway } from "./core/loop/run.ts";
export type { LoopState, Save } from "./core/loop/state.ts";
export type { Best } from "./core/loop/aim.ts";
export { type Aim, type LoopOptions, withOption } from "./core/loop/options.ts";
export type { Finding, Inheritance, Outcome, Proof, Say, Standing, Stretch } from "./core/proof/proof.ts";
export { describeJudgement, type Judgement } from "./core/proof/judgement.ts";
export type { Brief } from "./core/proof/review.ts";
export type { ChangedLines, FileChange, LeftOut, Stamp } from "./core/snapshots/snapshot.ts";
export type { Authors } from "./core/rewind/authors.ts";
export type { Holder, Mark, Occasion, Point, Span, TreeState } from "./core/rewind/timeline.ts";
export type { Destination, Listing } from "./core/rewind/rewind.ts";
export type { RewindState } from "./core/rewind/reducer.ts";
export type { Notice, Notices } from "./core/notices/notice.ts";
export type { ContextState } from "./core/notices/reducer.ts";
