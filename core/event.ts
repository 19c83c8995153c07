/** All that can happen. Events say what happened, and carry the facts that the core cannot look up. */
import type { Classification } from "./bash/command.ts";
import type { Jail, Rules, Site, ToolCall } from "./guard/rules.ts";
import type { Blueprint, CheckResult } from "./loop/loop.ts";
import type { LoopOptions } from "./loop/options.ts";
import type { ConfigResult } from "./modes/config.ts";
import type { Config, ModelChoice } from "./modes/mode.ts";
import type { Entry } from "./entry.ts";

/** Where and how the session runs. */
export type Host = Site & {
  readonly hasUI: boolean;
  /** This process is a subagent. */
  readonly isChild: boolean;
  /** The rules of each Pi process above this one. */
  readonly ceilings: readonly Rules[];
  /** The mode given on the command line, if this session is the one that it started. */
  readonly flag?: string;
};

/** One entry of a session's branch, oldest first. */
export type HistoryItem =
  | { readonly type: "stored"; readonly data: unknown }
  | { readonly type: "prompt" }
  | { readonly type: "reply"; readonly text: string };

/** A message in the model's context. The key must be the same in every request that holds the message. */
export type MessageRef = { readonly key: string; readonly role: "user" | "extension" | "other" };

/** The files at one moment. Outside git there is no snapshot, and in a huge folder no fingerprint either. */
export type TreeState = { readonly snapshot?: string; readonly fingerprint?: string; readonly error?: string };

/** A file that differs between two snapshots. The path is from the project's root. */
export type FileChange = { readonly path: string; readonly status: "added" | "changed" | "deleted" };

/** A question of the `questionnaire` tool. */
export type Question = { readonly question: string; readonly options?: readonly string[] };

/** An event, with the time at which it happened, in milliseconds. Without one, the clock stands still. */
export type Event = (SessionEvent | UserEvent | AgentEvent | ModeEvent | GuardEvent | PlanEvent | LoopEvent) & {
  readonly now?: number;
};

/** The session's life. */
export type SessionEvent =
  | {
    readonly type: "session_started";
    readonly host: Host;
    readonly read: ConfigResult;
    /** The config that was in force in the session that this one replaces. */
    readonly previous?: Config;
    readonly history: readonly HistoryItem[];
    readonly model: ModelChoice;
    /** Other extensions that have one of the package's command or tool names. */
    readonly rivals: readonly string[];
  }
  | { readonly type: "host_changed"; readonly host: Host }
  | { readonly type: "branch_leaving" }
  | { readonly type: "branch_changed"; readonly history: readonly HistoryItem[] }
  | {
    readonly type: "restored";
    readonly entries: readonly Entry[];
    /** An entry that cannot be read may have been a later switch of mode. */
    readonly modeInDoubt: boolean;
    /** What the agent has answered since the last switch, and whether the last answer came with a plan. */
    readonly replies: readonly string[];
    readonly submitted: boolean;
  }
  | { readonly type: "session_ending" }
  | { readonly type: "clock_ticked" };

/** What the user does. */
export type UserEvent =
  | { readonly type: "user_typed"; readonly id: string; readonly text: string }
  | { readonly type: "command_given"; readonly name: string; readonly args: string }
  /** Text that followed a switch of mode, and is for the model: from a command, or from the input with this id. */
  | { readonly type: "text_ready"; readonly text: string; readonly id?: string }
  | { readonly type: "cycle_pressed" }
  | { readonly type: "escape_pressed" }
  | { readonly type: "status_asked"; readonly tools: readonly string[] }
  | { readonly type: "why_asked"; readonly command: Classification }
  | { readonly type: "file_exists"; readonly path: string; readonly text: string }
  | { readonly type: "overwrite_confirmed"; readonly path: string; readonly text: string };

/** What the agent does. A run lasts from a prompt until the agent rests, retries included. */
export type AgentEvent =
  | { readonly type: "run_started" }
  | { readonly type: "request_starting"; readonly id: string }
  | { readonly type: "context_built"; readonly id: string; readonly messages: readonly MessageRef[] }
  | { readonly type: "context_cut" }
  | { readonly type: "reply_received"; readonly text: string; readonly tokens: number; readonly cost: number }
  | { readonly type: "run_ended"; readonly how: "finished" | "aborted" | "failed"; readonly error?: string }
  | { readonly type: "own_tool_called"; readonly id: string; readonly tool: string; readonly input: unknown }
  | {
    readonly type: "question_answered";
    readonly id: string;
    readonly questions: readonly Question[];
    readonly answers: readonly string[];
    /** The answer to the next question: none if it was dismissed, and empty if the user wants to type it. */
    readonly text?: string;
  };

/** Modes and config. */
export type ModeEvent =
  | { readonly type: "mode_picker_opened" }
  | { readonly type: "mode_named"; readonly name: string }
  | { readonly type: "arch_left" }
  | { readonly type: "switch_answered"; readonly id: string; readonly name: string; readonly granted: boolean }
  | { readonly type: "mode_changed" }
  | { readonly type: "model_selected"; readonly model: ModelChoice }
  | { readonly type: "config_read"; readonly read: ConfigResult; readonly asked: boolean }
  | { readonly type: "config_confirmed"; readonly read: ConfigResult }
  | {
    readonly type: "subagents_found";
    readonly provider: "none" | "example" | "other";
    readonly missing: readonly string[];
    /** The user named the mode, and did not just start in it or cycle past it. */
    readonly named: boolean;
  }
  | { readonly type: "agents_accepted"; readonly names: readonly string[] };

/** The gate. */
export type GuardEvent =
  | {
    readonly type: "tool_called";
    readonly id: string;
    readonly call: ToolCall;
    /** A loop's check, which opens no dialog and starts no stand-down. */
    readonly isCheck?: boolean;
  }
  | {
    readonly type: "block_answered";
    readonly id: string;
    readonly choice: "block" | "once" | "session" | "switch";
    /** The mode that the dialog spoke of. */
    readonly mode: string;
  }
  | { readonly type: "queue_moved" }
  | {
    readonly type: "tool_finished";
    readonly id: string;
    readonly call: ToolCall;
    readonly failed: boolean;
    /** It ran in the jail, and wrote these files there. */
    readonly jailed?: { readonly discarded: readonly string[] };
    /** It ran under watch, and these files differ from the snapshot taken before. */
    readonly watched?: { readonly snapshot: string; readonly changes: readonly FileChange[] };
  }
  | { readonly type: "jail_probed"; readonly jail: Jail }
  | { readonly type: "allowance_given"; readonly words: string };

/** Plans and their approval. */
export type PlanEvent =
  | { readonly type: "words_read"; readonly id: string; readonly text: string }
  | { readonly type: "approval_answered"; readonly id: string; readonly approved: boolean }
  | {
    readonly type: "build_asked";
    readonly task: string;
    readonly fresh?: boolean;
    readonly loop?: LoopOptions;
    /** Start the agent even without a task. */
    readonly start?: boolean;
    /** It was asked in a message, which goes on to the model. */
    readonly typed?: boolean;
    /** The revision that a dialog showed. */
    readonly revision?: number;
  }
  | { readonly type: "plan_approved" }
  | { readonly type: "build_recorded"; readonly revision: number; readonly tree: TreeState }
  | { readonly type: "build_compared"; readonly revision: number; readonly changes?: readonly FileChange[] }
  | { readonly type: "build_proved" }
  | { readonly type: "plan_review_opened" }
  | { readonly type: "plan_edit_opened" }
  | { readonly type: "plan_edited"; readonly revision: number; readonly text?: string }
  | { readonly type: "plan_discarded" }
  | { readonly type: "plan_save_asked"; readonly path: string }
  | { readonly type: "document_written"; readonly path: string };

/** What the user wants of a loop. */
export type LoopRequest =
  & {
    readonly options: LoopOptions;
    /** The user has been asked about the mode's limits. */
    readonly confirmed?: boolean;
  }
  & (
    | { readonly kind: "design" | "run"; readonly objective: string }
    | { readonly kind: "resume"; readonly id?: number }
    | { readonly kind: "given"; readonly blueprint: Blueprint }
  );

/** Loops. A token names one run of a loop, so that what comes back from an earlier run is ignored. */
export type LoopEvent =
  | { readonly type: "loop_requested"; readonly request: LoopRequest; readonly switchFirst?: boolean }
  | { readonly type: "loop_refused"; readonly reason: string }
  | {
    readonly type: "loop_prepared";
    readonly token: number;
    readonly tree: TreeState;
    readonly faults: readonly string[];
  }
  | {
    readonly type: "blueprint_vetted";
    readonly id: string;
    readonly blueprint: Blueprint;
    readonly autoStart: boolean;
    readonly faults?: readonly string[];
  }
  | { readonly type: "auto_start_answered"; readonly id: string; readonly loop: number; readonly granted: boolean }
  | { readonly type: "check_finished"; readonly token: number; readonly result: CheckResult }
  | { readonly type: "checks_finished"; readonly token: number; readonly before: TreeState; readonly after: TreeState }
  | { readonly type: "weakening_assessed"; readonly token: number; readonly findings?: readonly string[] }
  | { readonly type: "loop_done"; readonly objective: string }
  | { readonly type: "loop_stopped"; readonly reason: string; readonly asked?: boolean }
  | { readonly type: "iteration_recorded"; readonly loop: number; readonly n: number; readonly tree: TreeState }
  | { readonly type: "loops_asked"; readonly what: "list" | "next" | "save"; readonly args: string }
  | { readonly type: "rewind_asked"; readonly target: string }
  | {
    readonly type: "rewind_listed";
    readonly snapshot: string;
    readonly label: string;
    readonly changes: readonly FileChange[];
  }
  | { readonly type: "rewind_confirmed"; readonly snapshot: string; readonly label: string }
  | { readonly type: "rewind_prepared"; readonly undo: string; readonly to: string; readonly label: string };
