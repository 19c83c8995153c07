/** What a host fills in. The runtime does all the rest. */
import type { HostFiles } from "../../core/guard/protection.ts";
import type { ToolCall } from "../../core/guard/rules.ts";
import type { Config, ModelChoice } from "../../core/modes/mode.ts";
import type { Question, Summary, View } from "../../core/protocol/effect.ts";
import type { HistoryItem } from "../../core/protocol/input.ts";

/** The agent that the host runs. */
export interface AgentPort {
  /** Starts a turn with this text, or steers the one under way. If no turn follows, send `turn_ended`. */
  prompt(text: string): void | Promise<void>;
  /** Aborts the turn under way. `turn_ended` must still follow. */
  abort(): void;
  /** The names of the tools that the model is offered. */
  tools(): readonly string[];
  /** The model in use. */
  model?(): ModelChoice;
  /** Changes the model. A later prompt waits for this. */
  useModel?(choice: ModelChoice): Promise<void>;
  /** Asks a model one question, in a context of its own and with no tools. `--review` needs this. */
  complete?(
    request: { readonly system: string; readonly prompt: string; readonly model?: string },
    signal: AbortSignal,
  ): Promise<{ readonly text: string; readonly tokens: number; readonly cost: number }>;
  /** What is known of a tool that is neither `bash` nor a file tool. */
  describeTool?(name: string): Pick<ToolCall, "readOnly" | "childrenGated">;
  /** Each absolute path that the file tools may make of what the model gave. By default it is resolved from `cwd`. */
  resolvePaths?(given: string): readonly string[];
  /** A check's command for bash, with whatever the agent's own commands get, such as a prefix or a longer `PATH`. */
  wrapCommand?(command: string): string;
  /** Why nothing can be delegated, or which of the package's agents have to be copied first. */
  findSubagents?(): { readonly obstacle?: string; readonly missing: readonly string[] };
  /** Copies those agents, and says where to. */
  copyAgents?(names: readonly string[]): string;
}

/** The user. No text that reaches these holds anything that a terminal would obey. */
export interface UiPort {
  /** Shows a short message. */
  notify(text: string, level: "info" | "warning" | "error"): void;
  /** Shows a report, which the model must not see. */
  print(text: string, format?: "diff" | "markdown"): void;
  /** Gets the attention of a user who is looking elsewhere. */
  alert?(text: string): void;
  /** Asks the user, until `signal` withdraws the question. Without this there is no UI, and nothing is asked. */
  ask?(question: Question, signal: AbortSignal): Promise<number | boolean | string | undefined>;
  /** Shows the status and the widgets. */
  show?(view: View): void;
  /** Puts text where the user types. Without this, it is printed. */
  setEditor?(text: string): void;
  /** Hears of each change of the mode, the plan or the loop. */
  announce?(summary: Summary): void;
  /** Hears the code with which a process with no UI should exit. */
  setExitCode?(code: number): void;
}

/** The session's storage. */
export interface StorePort {
  /** Keeps a piece of JSON at the end of the branch. */
  append(data: unknown): void;
  /** The branch, oldest first. */
  history(): readonly HistoryItem[];
}

/** A program that runs an agent, and lets the runtime govern it. */
export interface Host {
  /** The agent's working directory. */
  readonly cwd: string;
  /** Its agent. */
  readonly agent: AgentPort;
  /** Its user. */
  readonly ui: UiPort;
  /** Its session. */
  readonly store: StorePort;
  /** The folder that holds modes and config, from the user's home and from a project. Without it, none are read. */
  readonly configFolder?: string;
  /** Where snapshots are kept, out of the agent's reach. The default is `~/.local/state/pi-gearbox`. */
  readonly dataFolder?: string;
  /** A name that this session shares with its forks, and keeps when it is resumed. Rewinds are undone within it. */
  readonly lineage?: string;
  /** The host's own files, which the agent may not change, given the project's root. */
  files?(root: string): HostFiles;
  /** Mode files that are read before the user's. */
  modeFiles?(): readonly string[];
  /** The mode given on the command line. */
  readonly flag?: string;
  /** The name of the option that gives it. */
  readonly flagName?: string;
  /** Why this host cannot run loops, if it cannot. The user is told at the start. */
  readonly noLoops?: string;
  /** This process is a subagent, so it opens no dialogs and runs no loops. */
  readonly isSubagent?: boolean;
  /** The config of the session that this one replaces, so that a change of permissions since then is confirmed. */
  readonly previous?: Config;
}

/** A call may run, maybe with another command in the place of the model's, or it is refused for a reason. */
export type Admission =
  | { readonly allowed: true; readonly command?: string }
  | { readonly allowed: false; readonly reason: string };
