/** All that the core can ask for. */
import type { BuildOptions, Plan } from "../approval/plan.ts";
import type { Grant, Rules, Verdict } from "../guard/rules.ts";
import type { Check, Round } from "../loop/loop.ts";
import type { LoopOptions } from "../loop/options.ts";
import type { Mode, ModelChoice, Source } from "../modes/mode.ts";
import type { Inheritance, Say, Stretch } from "../proof/proof.ts";
import type { Brief } from "../proof/review.ts";
import type { Destination, Listing } from "../rewind/rewind.ts";
import type { Holder, Occasion, Point, Span } from "../rewind/timeline.ts";
import type { Entry } from "./entry.ts";

/**
 * Something for the host to do.
 *
 * A host starts a step's effects in order, and never waits for one before it sends the next input. It owes two things:
 * a `prompt` waits for a `use_model` before it, and no tool or check runs while a snapshot is being taken.
 */
export type Effect = Reply | SessionEffect | UiEffect | WorkspaceEffect;

/** The reply to the input with this id. Each such input gets exactly one, or a `mistake` with its id. */
export type Reply =
  | { readonly type: "pass_input"; readonly id: string; readonly consumed: boolean }
  | { readonly type: "pass_request"; readonly id: string }
  | {
    readonly type: "use_context";
    readonly id: string;
    /** How many messages to leave out from the start. */
    readonly drop: number;
    /** Hidden messages, each to follow the message at an index. */
    readonly notices: readonly { readonly after: number; readonly text: string }[];
  }
  | { readonly type: "verdict"; readonly id: string; readonly verdict: Verdict }
  | { readonly type: "annotate_result"; readonly id: string; readonly before?: string; readonly after?: string }
  | {
    readonly type: "tool_answer";
    readonly id: string;
    readonly text: string;
    readonly failed?: boolean;
    /** What the user sees in place of the text. */
    readonly shown?: string;
    readonly format?: "markdown";
    /** The agent need not be asked again. */
    readonly endsTurn?: boolean;
  };

/** What is done to the agent and its session. */
export type SessionEffect =
  | { readonly type: "store"; readonly entry: Entry }
  /** Store what follows only after the user's message, so that going back to that message takes it back. */
  | { readonly type: "defer_storing" }
  | { readonly type: "prompt"; readonly text: string }
  | { readonly type: "abort" }
  | { readonly type: "use_model"; readonly model: ModelChoice }
  /** The sessions that this one starts are to be held to these rules. */
  | { readonly type: "hand_down"; readonly ceilings: readonly Rules[] }
  /** These are in force. While the agent is `running`, or the files on disk differ, a restart must find them again. */
  | { readonly type: "keep_config"; readonly sources: readonly Source[]; readonly running: boolean }
  /** The user has accepted these files of a project, also for later sessions. */
  | { readonly type: "accept_config"; readonly sources: readonly Source[] }
  | { readonly type: "announce"; readonly summary: Summary }
  | { readonly type: "exit_code"; readonly code: number }
  /** The host broke the protocol. `input` is the id of an input that therefore gets no reply. */
  | { readonly type: "mistake"; readonly text: string; readonly input?: string };

/** What is on the screen between messages. */
export type View = {
  readonly status: string;
  readonly label: string;
  readonly style: Mode["border_style"];
  readonly plan: readonly string[];
  readonly loop: readonly string[];
  /** A loop or a plan's tests are under way: the clock must tick, and a process with no UI must stay. */
  readonly busy: boolean;
};

/** The state as other extensions hear of it. */
export type Summary = {
  readonly mode: string;
  readonly standDown: boolean;
  readonly plan?: { readonly revision: number; readonly status: string; readonly steps: number; readonly done: number };
  readonly loop?: { readonly id: number; readonly status: string; readonly iterations: number };
};

/** A dialog as the user sees it. Its answer is the index of a choice, a yes or no, or a text. */
export type Question =
  | { readonly type: "choose"; readonly title: string; readonly choices: readonly string[] }
  /** A `cautious` one may open while the user is typing, and widens what the agent may do. Enter must not mean yes. */
  | { readonly type: "confirm"; readonly title: string; readonly message: string; readonly cautious?: true }
  | { readonly type: "ask_text"; readonly title: string; readonly draft?: string };

/**
 * What the user is shown or asked. `open_dialog` is answered by `dialog_answered`, unless `close_dialog` withdraws it.
 * Only one dialog is open at a time.
 */
export type UiEffect =
  | { readonly type: "show"; readonly view: View }
  | { readonly type: "notify"; readonly level: "info" | "warning" | "error"; readonly text: string }
  /** A report for the transcript, which the model does not see. */
  | { readonly type: "print"; readonly text: string; readonly format?: "diff" | "markdown" }
  /** The user is wanted, and may be looking elsewhere. */
  | { readonly type: "alert"; readonly text: string }
  | { readonly type: "set_editor"; readonly text: string }
  | { readonly type: "open_dialog"; readonly dialog: number; readonly question: Question }
  | { readonly type: "close_dialog" };

/** A file to write. `of` ties it to a plan: the digests of that plan, and of what the file says. */
export type FileToSave = {
  readonly path: string;
  readonly text: string;
  readonly overwrite: boolean;
  readonly of?: { readonly plan: string; readonly seen: string };
};

/** What Markdown is read for: as the agent's plan in prose, or as the user's edit of a plan, maybe without one step. */
export type ReadPurpose =
  | { readonly type: "prose"; readonly digest: string }
  | { readonly type: "edit"; readonly plan: number; readonly without?: number };

/** What a diff is read for: to show a loop or its iteration `n`, or to accept a loop that had `n` iterations. */
export type DiffPurpose = { readonly type: "show" | "accept"; readonly loop: number; readonly n?: number };

/**
 * What is done on the machine, and the input that answers it.
 *
 * | effect | answer |
 * | --- | --- |
 * | `read_config` | `config_read`, unless nothing changed and nobody asked |
 * | `probe_jail` | `jail_probed` |
 * | `secure_files` | `files_secured` |
 * | `gather_status` | `status_gathered` |
 * | `classify` | `command_classified` |
 * | `find_subagents` | `subagents_found` |
 * | `save_file`, `save_blueprint` | `file_exists`, if it does and may not be overwritten |
 * | `load_blueprint` | `blueprint_loaded`, with a request or with what is wrong |
 * | `take_snapshot` | `snapshot_taken` |
 * | `save_plan` | `file_exists`, or `plan_saved` |
 * | `load_plan`, `read_plan`, `read_plan_file` | `plan_loaded`, `plan_read`, `plan_file_read` |
 * | `describe_plan` | `plan_described` |
 * | `find_records` | `records_found`, before the next `context_built` |
 * | `vet_plan` | `plan_vetted` |
 * | `check_build` | `build_checked` |
 * | `vet_checks` | `checks_vetted` |
 * | `run_checks` | `check_finished` for each in order, and then `checks_finished`; or `checks_failed` |
 * | `prove` | `proofs_finished` |
 * | `review` | `usage_reported`, and then `review_finished` |
 * | `revert` | `reverted` |
 * | `gather_report` | `report_gathered` |
 * | `read_diff` | `diff_read` |
 * | `read_timeline` | `timeline_read` |
 * | `list_rewind` | `rewind_listed` |
 * | `rewind` | `rewind_finished` |
 */
export type WorkspaceEffect =
  | { readonly type: "read_config"; readonly asked: boolean }
  | { readonly type: "probe_jail" }
  /** Takes a snapshot before the call with this id, and finds what it lacks in or around `paths`. */
  | { readonly type: "secure_files"; readonly id: string; readonly paths: readonly string[]; readonly point?: Point }
  /** Adds a grant to those that last in this project, or takes one away. */
  | { readonly type: "keep_grant"; readonly grant: Grant; readonly kept: boolean }
  | { readonly type: "gather_status" }
  | { readonly type: "classify"; readonly command: string }
  /** `named`: the user named the mode, and did not just start in it or cycle past it. */
  | { readonly type: "find_subagents"; readonly named: boolean }
  | { readonly type: "copy_agents"; readonly names: readonly string[] }
  | FileToSave & { readonly type: "save_file" }
  /** `plan` is the digest of the plan that is saved. */
  | {
    readonly type: "save_plan";
    readonly path: string;
    readonly text: string;
    readonly ticked: readonly number[];
    readonly plan: string;
  }
  | { readonly type: "load_plan"; readonly path: string; readonly build?: BuildOptions }
  | { readonly type: "read_plan"; readonly text: string; readonly purpose: ReadPurpose }
  | { readonly type: "read_plan_file"; readonly path: string; readonly by: Holder }
  | {
    readonly type: "tick_file";
    readonly path: string;
    readonly step: { readonly text: string; readonly occurrence: number };
    readonly undone?: boolean;
  }
  /** `call` and `then` come back with the answer: the call that waits for it, and what follows. */
  | {
    readonly type: "describe_plan";
    readonly plan: Plan;
    readonly before?: Plan;
    readonly call?: string;
    readonly then?: "review";
  }
  | { readonly type: "find_records" }
  | { readonly type: "remember_documents"; readonly paths: readonly string[] }
  | { readonly type: "vet_plan"; readonly checks: readonly Check[] }
  | { readonly type: "save_blueprint"; readonly path: string; readonly content: Readonly<Record<string, unknown>> }
  | { readonly type: "load_blueprint"; readonly path: string; readonly options: LoopOptions }
  | { readonly type: "take_snapshot"; readonly occasion: Occasion; readonly point: Point }
  /** From now on the files are changed by this holder. That goes on the timeline, with a snapshot. */
  | { readonly type: "hand_over"; readonly to: Holder }
  | { readonly type: "cancel_snapshots" }
  /** Nothing is run if the files are those of `unless`. */
  | Round & {
    readonly type: "check_build";
    readonly plan: number;
    readonly from?: string;
    readonly unless?: string;
    readonly say: Say;
  }
  /** The command of an `aim` is run too, for the number before any work. */
  | Round & {
    readonly type: "vet_checks";
    readonly vetting: number;
    readonly aim?: Check;
    /** The unit to give that number in, if it is not to be the one that is printed. */
    readonly unit?: string;
    /** These changes are taken back before that, in the files that nobody has changed since. */
    readonly unfinished?: Stretch;
    /** A file that must be writable. */
    readonly report?: string;
  }
  /** `point` is what the snapshot after the checks stands for. */
  | Round & {
    readonly type: "run_checks";
    readonly run: number;
    readonly point?: Point;
    readonly aim?: Check;
    readonly unit?: string;
    /** The snapshot from which the answer lists the changed files. */
    readonly since?: string;
  }
  /** Ends the checks, the proofs and the reviewer. */
  | { readonly type: "cancel_checks" }
  | Round & {
    readonly type: "prove";
    readonly run: number;
    readonly from: string;
    readonly to: string;
    readonly say: Say;
    readonly aim?: string;
    readonly standing?: Inheritance;
  }
  | {
    readonly type: "review";
    readonly run: number;
    readonly from: string;
    readonly to: string;
    readonly brief: Brief;
    readonly model?: string;
  }
  | { readonly type: "revert"; readonly run: number; readonly to: string }
  | { readonly type: "gather_report"; readonly loop: number; readonly from?: string }
  | {
    readonly type: "read_diff";
    readonly from: string;
    readonly to: string;
    readonly paths?: readonly string[];
    readonly purpose: DiffPurpose;
  }
  | { readonly type: "read_timeline"; readonly target: string }
  | { readonly type: "list_rewind"; readonly to: Destination; readonly spans: readonly Span[] }
  | { readonly type: "rewind"; readonly to: Destination; readonly listing: Listing };
