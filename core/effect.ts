/**
 * All that the core can ask for.
 *
 * The shell starts a step's effects in order, and never waits for one before it takes the next event. It owes two
 * things: a `prompt` waits for a `use_model` before it, and a request waits for a `record_build` before it.
 */
import type { Entry } from "./entry.ts";
import type { Event } from "./event.ts";
import type { Rules, Verdict } from "./guard/rules.ts";
import type { Check } from "./loop/loop.ts";
import type { LoopOptions } from "./loop/options.ts";
import type { Mode, ModelChoice } from "./modes/mode.ts";

/** Something for the shell to do. */
export type Effect = Reply | SessionEffect | UiEffect | MachineEffect;

/** The answer to the event with this id. Each such event gets exactly one. */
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
    /** The agent need not be asked again. */
    readonly endsRun?: boolean;
  };

/** What is done to the agent and its session. */
export type SessionEffect =
  | { readonly type: "store"; readonly entry: Entry }
  /** Store what follows only after the user's message, so that going back to that message takes it back. */
  | { readonly type: "defer_storing" }
  | { readonly type: "prompt"; readonly text: string }
  | { readonly type: "abort" }
  | { readonly type: "use_model"; readonly model: ModelChoice }
  | { readonly type: "bequeath"; readonly ceilings: readonly Rules[] }
  | { readonly type: "announce"; readonly summary: Summary }
  | { readonly type: "exit_code"; readonly code: number };

/** What is on the screen between messages. */
export type View = {
  readonly status: string;
  readonly label: string;
  readonly style: Mode["border_style"];
  readonly plan: readonly string[];
  readonly loop: readonly string[];
  /** A loop is under way: the clock must tick, and a process with no UI must stay. */
  readonly busy: boolean;
};

/** The state as other extensions hear of it. */
export type Summary = {
  readonly mode: string;
  readonly standDown: boolean;
  readonly plan?: { readonly revision: number; readonly status: string; readonly steps: number; readonly done: number };
  readonly loop?: { readonly id: number; readonly status: string; readonly iterations: number };
};

/** What the user is shown or asked. A dialog's answer is the event that it names. */
export type UiEffect =
  | { readonly type: "show"; readonly view: View }
  | { readonly type: "notify"; readonly level: "info" | "warning" | "error"; readonly text: string }
  /** A report for the transcript, which the model does not see. */
  | { readonly type: "print"; readonly text: string }
  | { readonly type: "set_editor"; readonly text: string }
  | {
    readonly type: "choose";
    readonly title: string;
    readonly choices: readonly { readonly label: string; readonly event?: Event }[];
    readonly dismissed?: Event;
  }
  | {
    readonly type: "confirm";
    readonly title: string;
    readonly message: string;
    readonly yes: Event;
    readonly no?: Event;
  }
  /** The event comes back with the user's `text`, or without if the dialog was dismissed. */
  | {
    readonly type: "ask_text";
    readonly title: string;
    readonly draft?: string;
    readonly event: Extract<Event, { type: "plan_edited" | "question_answered" }>;
  };

/** What is done on the machine. Each comment names the event that answers. */
export type MachineEffect =
  /** `config_read`, unless nothing changed and nobody asked. */
  | { readonly type: "read_config"; readonly asked: boolean }
  /** `jail_probed`, and then the event that had to wait for it. */
  | { readonly type: "probe_jail"; readonly event: Event }
  /** `status_asked` */
  | { readonly type: "list_tools" }
  /** `why_asked` */
  | { readonly type: "classify"; readonly command: string }
  /** `subagents_found` */
  | { readonly type: "find_subagents"; readonly named: boolean }
  | { readonly type: "copy_agents"; readonly names: readonly string[] }
  /** `file_exists`, if it does and may not be overwritten. */
  | { readonly type: "save_file"; readonly path: string; readonly text: string; readonly overwrite: boolean }
  | { readonly type: "save_blueprint"; readonly path: string; readonly content: Readonly<Record<string, unknown>> }
  /** `loop_requested` or `loop_refused` */
  | { readonly type: "load_blueprint"; readonly path: string; readonly options: LoopOptions }
  /** `build_recorded` */
  | { readonly type: "record_build"; readonly revision: number }
  /** `build_compared` */
  | { readonly type: "compare_build"; readonly revision: number; readonly snapshot: string }
  /** `loop_prepared` */
  | { readonly type: "prepare_loop"; readonly token: number; readonly checks: readonly Check[] }
  /** The event, with its `faults`. */
  | {
    readonly type: "vet_checks";
    readonly checks: readonly Check[];
    readonly event: Extract<Event, { type: "blueprint_vetted" }>;
  }
  /** `check_finished` for each, then `checks_finished`. */
  | { readonly type: "run_checks"; readonly token: number; readonly checks: readonly Check[]; readonly timeout: number }
  | { readonly type: "cancel_checks" }
  /** `weakening_assessed` */
  | {
    readonly type: "assess_weakening";
    readonly token: number;
    readonly from: string;
    readonly to: string;
    readonly commands: readonly string[];
  }
  /** `iteration_recorded` */
  | { readonly type: "record_iteration"; readonly loop: number; readonly n: number }
  /** `rewind_listed` */
  | { readonly type: "list_rewind"; readonly snapshot: string; readonly label: string }
  /** `rewind_prepared`, before any file is touched. */
  | { readonly type: "rewind"; readonly snapshot: string; readonly label: string };
