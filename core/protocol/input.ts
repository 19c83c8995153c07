/** All that a host may send. An input says what happened, and carries the facts that the core cannot look up. */
import type { Build, BuildOptions, PlanReading } from "../approval/plan.ts";
import type { Classification } from "../bash/command.ts";
import type { Jail, Secured, ToolCall } from "../guard/rules.ts";
import type { Check, CheckResult, LoopRequest } from "../loop/loop.ts";
import type { Config, ConfigResult, ModelChoice } from "../modes/mode.ts";
import type { Proof } from "../proof/proof.ts";
import type { Destination, Listing } from "../rewind/rewind.ts";
import type { Holder, Mark, Occasion, TreeState } from "../rewind/timeline.ts";
import type { Setup } from "../session/setup.ts";
import type { ChangedLines, FileChange } from "../snapshots/snapshot.ts";
import type { DiffPurpose, FileToSave, ReadPurpose } from "./effect.ts";

/** Something that happened, with its time in milliseconds. Without a time, the clock stands still. */
export type Input = (SessionInput | UserInput | AgentInput | Answer) & {
  /** When it happened. */
  readonly now?: number;
};

/** One entry of a session's branch, oldest first. */
export type HistoryItem =
  | { readonly type: "stored"; readonly data: unknown }
  /** Entries were lost here, as when a line of the session's file is torn. */
  | { readonly type: "gap" }
  | { readonly type: "prompt" }
  | { readonly type: "reply"; readonly text: string };

/** A message in the model's context. The key must be the same in every request that holds the message. */
export type MessageRef = { readonly key: string; readonly role: "user" | "extension" | "other" };

/** The session's life. `session_started` comes first. */
export type SessionInput =
  | {
    readonly type: "session_started";
    readonly setup: Setup;
    readonly read: ConfigResult;
    /** The config that was in force in the session that this one replaces. */
    readonly previous?: Config;
    readonly history: readonly HistoryItem[];
    readonly model: ModelChoice;
  }
  | { readonly type: "setup_changed"; readonly setup: Setup }
  | { readonly type: "branch_leaving" }
  | { readonly type: "branch_changed"; readonly history: readonly HistoryItem[] }
  /** `terminated`: a signal is ending the process. */
  | { readonly type: "session_ending"; readonly terminated?: boolean }
  | { readonly type: "clock_ticked" };

/** What the user does. `user_typed` is answered by `pass_input`. */
export type UserInput =
  | { readonly type: "user_typed"; readonly id: string; readonly text: string }
  | { readonly type: "command_given"; readonly name: string; readonly args: string }
  | { readonly type: "cycle_pressed" }
  | { readonly type: "escape_pressed" }
  | { readonly type: "model_selected"; readonly model: ModelChoice };

/**
 * What the agent does. A turn lasts from a prompt until the agent rests, retries included.
 *
 * Each input with an `id` gets one reply: `request_starting` gets `pass_request`, `context_built` gets `use_context`,
 * `own_tool_called` gets `tool_answer`, `tool_called` gets `verdict`, and `tool_finished` gets `annotate_result`.
 */
export type AgentInput =
  | { readonly type: "turn_started" }
  | { readonly type: "request_starting"; readonly id: string }
  | { readonly type: "context_built"; readonly id: string; readonly messages: readonly MessageRef[] }
  | {
    readonly type: "reply_received";
    readonly text: string;
    readonly tokens: number;
    readonly cost: number;
    readonly failed?: boolean;
  }
  /** What was used besides the agent's own replies: by a compaction, a reviewer or a child process. */
  | { readonly type: "usage_reported"; readonly tokens: number; readonly cost: number }
  | {
    readonly type: "turn_ended";
    readonly how: "finished" | "aborted" | "failed";
    readonly error?: string;
    /** When the provider said that it would take requests again. */
    readonly resetAt?: number;
  }
  | { readonly type: "own_tool_called"; readonly id: string; readonly tool: string; readonly input: unknown }
  | {
    readonly type: "tool_called";
    readonly id: string;
    readonly call: ToolCall;
    /** It is this check of a loop, which opens no dialog and starts no stand-down. */
    readonly check?: Check;
  }
  | {
    readonly type: "tool_finished";
    readonly id: string;
    readonly call: ToolCall;
    readonly failed: boolean;
    /** The end of what it printed. */
    readonly output?: string;
    /** It ran in the jail, and its changes to these files did not last. `kind` is the verdict's. */
    readonly jailed?: { readonly discarded: readonly string[]; readonly kind?: "read" | "contained" };
    /** It ran under watch, and changed these files that it may not write. `restore` is a command that brings them back. */
    readonly watched?: { readonly restore: string; readonly strays: readonly FileChange[] };
  };

/** What comes back from an effect. The docs of `UiEffect` and `WorkspaceEffect` pair each effect with its answer. */
export type Answer =
  | {
    readonly type: "dialog_answered";
    readonly dialog: number;
    /** The index of a choice, a yes or no, or a text. There is none if the dialog was dismissed. */
    readonly answer?: number | boolean | string;
  }
  | { readonly type: "config_read"; readonly read: ConfigResult; readonly asked: boolean }
  | { readonly type: "jail_probed"; readonly jail: Jail }
  | { readonly type: "files_secured"; readonly id: string; readonly secured: Secured }
  | {
    readonly type: "status_gathered";
    readonly tools: readonly string[];
    readonly jail: Jail;
    readonly snapshots: { readonly folder: string; readonly bytes: number };
  }
  | (
    & { readonly type: "command_classified"; readonly command: Classification; readonly jail: Jail }
    & Pick<ToolCall, "searched" | "tracked">
  )
  | {
    readonly type: "subagents_found";
    /** Why nothing can be delegated, if that is so. */
    readonly obstacle?: string;
    /** The package's agents that the delegating tool would find only if they were copied for it. */
    readonly missing: readonly string[];
    readonly named: boolean;
  }
  | { readonly type: "file_exists"; readonly save: FileToSave }
  | { readonly type: "plan_saved"; readonly path: string; readonly plan: string; readonly seen: string }
  /** A reading that is text says what is wrong with the file. */
  | {
    readonly type: "plan_loaded";
    readonly path: string;
    readonly reading: PlanReading | string;
    readonly build?: BuildOptions;
  }
  | { readonly type: "plan_read"; readonly purpose: ReadPurpose; readonly reading: PlanReading }
  /** A host also sends this, by `user`, before anything that the user types while a plan has a file. */
  | {
    readonly type: "plan_file_read";
    readonly path: string;
    readonly reading: PlanReading | string;
    readonly by: Holder;
  }
  | {
    readonly type: "plan_described";
    readonly text: string;
    readonly changes?: readonly string[];
    /** The decision records that mention one of its files. */
    readonly mentions: readonly { readonly path: string; readonly title: string; readonly file: string }[];
    readonly call?: string;
    readonly then?: "review";
  }
  | { readonly type: "records_found"; readonly records: string }
  | { readonly type: "plan_vetted"; readonly faults: readonly string[] }
  | { readonly type: "blueprint_loaded"; readonly request: LoopRequest | string }
  | { readonly type: "snapshot_taken"; readonly occasion: Occasion; readonly tree: TreeState }
  | { readonly type: "build_checked"; readonly plan: number; readonly build?: Build }
  | {
    readonly type: "checks_vetted";
    readonly vetting: number;
    readonly faults: readonly string[];
    /** The number that the loop aims at, its unit, and the line that it was read from. */
    readonly value?: number;
    readonly unit?: string;
    readonly line?: string;
    /** The unfinished changes that were taken back, and the files after that. */
    readonly undone?: { readonly paths: readonly string[]; readonly tree: TreeState };
    /** Why the report could not be written. */
    readonly reportFault?: string;
  }
  | { readonly type: "check_finished"; readonly run: number; readonly result: CheckResult }
  | {
    readonly type: "checks_finished";
    readonly run: number;
    readonly before: TreeState;
    readonly after: TreeState;
    /** The number that the loop aims at, or why there is none. */
    readonly value?: number | string;
    readonly changed?: readonly string[];
  }
  | { readonly type: "checks_failed"; readonly run: number; readonly error: string }
  | { readonly type: "proofs_finished"; readonly run: number; readonly proofs: readonly Proof[] }
  | { readonly type: "review_finished"; readonly run: number; readonly answer?: string; readonly error?: string }
  | { readonly type: "reverted"; readonly run: number; readonly tree: TreeState }
  | { readonly type: "report_gathered"; readonly loop: number; readonly files?: readonly ChangedLines[] }
  | { readonly type: "diff_read"; readonly purpose: DiffPurpose; readonly diff: string }
  | { readonly type: "timeline_read"; readonly target: string; readonly marks: readonly Mark[] }
  | { readonly type: "rewind_listed"; readonly to: Destination; readonly listing: Listing }
  | {
    readonly type: "rewind_finished";
    readonly to: Destination;
    /** The snapshot that holds all that the rewind overwrote or deleted. */
    readonly undo: string;
    /** What a comparison afterwards found not to be as it was meant to. */
    readonly differing: readonly string[];
    readonly spared: readonly string[];
  };

/** The fields without which an input makes no sense. A host in plain JavaScript has no compiler to tell it. */
const REQUIRED: { readonly [Type in Input["type"]]: readonly (keyof Extract<Input, { type: Type }>)[] } = {
  session_started: ["setup", "read", "history", "model"],
  setup_changed: ["setup"],
  branch_leaving: [],
  branch_changed: ["history"],
  session_ending: [],
  clock_ticked: [],
  user_typed: ["id", "text"],
  command_given: ["name", "args"],
  cycle_pressed: [],
  escape_pressed: [],
  model_selected: ["model"],
  turn_started: [],
  request_starting: ["id"],
  context_built: ["id", "messages"],
  reply_received: ["text", "tokens", "cost"],
  turn_ended: ["how"],
  own_tool_called: ["id", "tool"],
  tool_called: ["id", "call"],
  tool_finished: ["id", "call", "failed"],
  dialog_answered: ["dialog"],
  config_read: ["read", "asked"],
  jail_probed: ["jail"],
  files_secured: ["id", "secured"],
  status_gathered: ["tools", "jail", "snapshots"],
  command_classified: ["command", "jail"],
  subagents_found: ["missing", "named"],
  file_exists: ["save"],
  plan_saved: ["path", "plan", "seen"],
  plan_loaded: ["path", "reading"],
  plan_read: ["purpose", "reading"],
  plan_file_read: ["path", "reading", "by"],
  plan_described: ["text", "mentions"],
  records_found: ["records"],
  plan_vetted: ["faults"],
  blueprint_loaded: ["request"],
  snapshot_taken: ["occasion", "tree"],
  build_checked: ["plan"],
  checks_vetted: ["vetting", "faults"],
  check_finished: ["run", "result"],
  checks_finished: ["run", "before", "after"],
  checks_failed: ["run", "error"],
  proofs_finished: ["run", "proofs"],
  review_finished: ["run"],
  reverted: ["run", "tree"],
  report_gathered: ["loop"],
  diff_read: ["purpose", "diff"],
  usage_reported: ["tokens", "cost"],
  timeline_read: ["target", "marks"],
  rewind_listed: ["to", "listing"],
  rewind_finished: ["to", "undo", "differing", "spared"],
};

/** Why this is no input, if it is none. */
export function faultOfInput(input: Input): string | undefined {
  if (!Object.hasOwn(REQUIRED, input.type)) return `"${input.type}" is not an input that a host may send.`;
  const missing = REQUIRED[input.type].find((field) => (input as Record<string, unknown>)[field] === undefined);
  return missing && `The input ${input.type} lacks its field ${missing}.`;
}
