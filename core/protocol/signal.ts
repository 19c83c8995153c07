/** What the reducers tell each other. A signal never leaves `step`, and no host may send one. */
import type { PlanReading } from "../approval/plan.ts";
import type { Grant } from "../guard/rules.ts";
import type { LoopRequest } from "../loop/loop.ts";
import type { LoopOptions } from "../loop/options.ts";
import type { ConfigResult, Offer } from "../modes/mode.ts";
import type { Notices } from "../notices/notice.ts";
import type { Destination, Listing } from "../rewind/rewind.ts";
import type { Span } from "../rewind/timeline.ts";
import type { FileToSave } from "./effect.ts";
import type { Entry } from "./entry.ts";
import type { MessageRef } from "./input.ts";

/** Something that one reducer raises for the others. */
export type Signal = SessionSignal | ModeSignal | GuardSignal | PlanSignal | LoopSignal;

/** A question for the user, with the signal that each answer raises. */
export type Dialog =
  | {
    readonly type: "choose";
    readonly title: string;
    readonly choices: readonly { readonly label: string; readonly signal?: Signal }[];
    readonly dismissed?: Signal;
  }
  | {
    readonly type: "confirm";
    readonly title: string;
    readonly message: string;
    readonly cautious?: true;
    readonly yes: Signal;
    readonly no?: Signal;
  }
  /** The signal is raised with the user's `text`, or without if the dialog was dismissed. */
  | {
    readonly type: "ask_text";
    readonly title: string;
    readonly draft?: string;
    readonly signal: Extract<Signal, { type: "review_chosen" | "question_answered" | "block_explained" }>;
  };

/** A question of the `questionnaire` tool. */
export type AgentQuestion = { readonly question: string; readonly options?: readonly string[] };

/** About the session, the context and dialogs. */
export type SessionSignal =
  | {
    readonly type: "restored";
    readonly entries: readonly Entry[];
    /** An entry that cannot be read may have been a later switch of mode. */
    readonly modeInDoubt: boolean;
    /** What the agent has answered since the last switch, and whether the last answer came with a plan. */
    readonly replies: readonly string[];
    readonly submitted: boolean;
  }
  /** Text that followed a switch of mode, and is for the model: from a command, or from the input with this id. */
  | { readonly type: "text_ready"; readonly text: string; readonly id?: string }
  | { readonly type: "prompt_ready"; readonly text: string }
  | { readonly type: "turn_interrupted" }
  | { readonly type: "context_cut" }
  | {
    readonly type: "notices_gathered";
    readonly id: string;
    readonly messages: readonly MessageRef[];
    readonly notices: Notices;
  }
  | { readonly type: "dialog_needed"; readonly dialog: Dialog }
  /** Nobody answered this dialog in a loop. */
  | { readonly type: "dialog_refused"; readonly title: string }
  /** The latest outcome of something that counts for the exit code. */
  | { readonly type: "outcome_reached"; readonly subject: string; readonly code: number }
  | { readonly type: "overwrite_confirmed"; readonly save: FileToSave }
  | {
    readonly type: "question_answered";
    readonly id: string;
    readonly questions: readonly AgentQuestion[];
    readonly answers: readonly string[];
    /** The answer to the next question: none if it was dismissed, and empty if the user wants to type it. */
    readonly text?: string;
  };

/** About modes and config. */
export type ModeSignal =
  | { readonly type: "mode_picker_opened" }
  | { readonly type: "mode_named"; readonly name: string }
  | { readonly type: "arch_left" }
  | { readonly type: "switch_answered"; readonly id: string; readonly name: string; readonly granted: boolean }
  | { readonly type: "mode_changed" }
  | { readonly type: "config_confirmed"; readonly read: ConfigResult }
  | { readonly type: "config_refused" }
  | { readonly type: "project_accepted"; readonly offer: Offer }
  | { readonly type: "agents_accepted"; readonly names: readonly string[] };

/** About the gate. */
export type GuardSignal =
  | {
    readonly type: "block_answered";
    readonly id: string;
    readonly choice: "block" | "instruct" | "once" | "session" | "always" | "switch" | "approve";
    /** The mode and the plan that the dialog spoke of. */
    readonly mode: string;
    readonly plan?: number;
  }
  | { readonly type: "block_explained"; readonly id: string; readonly text?: string }
  | { readonly type: "grant_revoked"; readonly grant: Grant }
  | { readonly type: "queue_moved" }
  | { readonly type: "allowance_given"; readonly words: string };

/** What the user does in `/plan-review`. */
export type ReviewAction =
  | "edit"
  | "edited"
  | "steps"
  | "step"
  | "comment"
  | "commented"
  | "tick"
  | "drop"
  | "send"
  | "modes"
  | "mode"
  | "close"
  | "discard";

/** About plans and their approval. */
export type PlanSignal =
  | { readonly type: "words_read"; readonly id: string; readonly text: string }
  | { readonly type: "approval_answered"; readonly id: string; readonly approved: boolean; readonly plan: number }
  | {
    readonly type: "build_asked";
    readonly task: string;
    readonly fresh?: boolean;
    readonly loop?: LoopOptions;
    /** Start the agent even without a task. */
    readonly start?: boolean;
    /** It was asked in a message, which goes on to the model. */
    readonly typed?: boolean;
    /** The plan that a dialog showed. */
    readonly plan?: number;
    /** The plan comes from this file. */
    readonly loaded?: PlanReading & { readonly path: string };
    /** The mode that builds, if the user chose one. */
    readonly mode?: string;
  }
  | { readonly type: "plan_review_opened" }
  | {
    readonly type: "review_chosen";
    readonly plan: number;
    readonly action: ReviewAction;
    readonly step?: number;
    readonly text?: string;
  }
  /** The agent asked for a mode, and the user answered by approving the plan. */
  | { readonly type: "switch_approved"; readonly id: string; readonly name: string; readonly plan: number }
  | { readonly type: "plan_save_asked"; readonly path: string };

/** About loops and rewinds. */
export type LoopSignal =
  | { readonly type: "loop_requested"; readonly request: LoopRequest }
  /** The user agreed to go to the working mode for this loop. */
  | { readonly type: "loop_switch_confirmed"; readonly request: LoopRequest; readonly approves?: number }
  /** The command that is being handled gives this file for `--report`, whatever else may be wrong with it. */
  | { readonly type: "report_named"; readonly path: string }
  | { readonly type: "loop_refused"; readonly reason: string }
  | { readonly type: "auto_start_answered"; readonly id: string; readonly loop: number; readonly granted: boolean }
  /** The loop that builds this plan has ended. */
  | { readonly type: "plan_looped"; readonly plan: number; readonly isDone: boolean }
  | { readonly type: "loop_stopped"; readonly reason: string; readonly asked?: boolean }
  | { readonly type: "loops_asked"; readonly what: "list" | "next" | "save"; readonly args: string }
  | { readonly type: "diff_asked"; readonly args: string }
  | { readonly type: "accept_asked"; readonly args: string }
  | { readonly type: "loop_accepted"; readonly loop: number; readonly n: number }
  | { readonly type: "rewind_asked"; readonly target: string }
  | { readonly type: "point_picked"; readonly to: Destination; readonly spans: readonly Span[] }
  | { readonly type: "rewind_confirmed"; readonly to: Destination; readonly listing: Listing };
