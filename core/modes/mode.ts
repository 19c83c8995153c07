/** What a mode is. Its fields are named as in the config files. */

/** How shell commands are judged. */
export type BashPolicy = "strict_readonly" | "docs_only" | "non_destructive" | "contained" | "off";

/** The fields of a mode that say what the agent may do. */
export type Permissions = {
  readonly mode: string;
  readonly enabled_tools: readonly string[];
  readonly allow_tools: readonly string[];
  readonly bash_policy: BashPolicy;
  readonly writable_paths?: readonly string[];
  readonly allow_commands: readonly string[];
  readonly deny_commands: readonly string[];
  readonly on_block: "ask" | "deny";
  readonly jail_network: boolean;
  /** Its part on the road: its answers are plans, its documents are decisions, or it hands work to subagents. */
  readonly role?: "planning" | "designing" | "delegating";
};

/** A model and a thinking level. Either may be left as it is. */
export type ModelChoice = { readonly model?: string; readonly thinking?: string };

/** A mode: what the agent may do, what it is told, and how that is shown. */
export type Mode = Permissions & ModelChoice & {
  readonly description: string;
  readonly status: string;
  readonly border_label: string;
  readonly border_style: "accent" | "warning" | "success" | "muted";
  readonly prompt_suffix: string;
};

/** All definitions and settings, merged. */
export type Config = {
  /** In the order in which they are cycled. */
  readonly modes: readonly Mode[];
  readonly default_mode: string;
  readonly auto_mode_switch: boolean;
  /** These two hold in every mode. */
  readonly deny_commands: readonly string[];
  readonly protected_paths: readonly string[];
  /** Globs of further files that hold credentials. */
  readonly secret_paths: readonly string[];
  /** Globs of further files that are on the test side. */
  readonly test_paths: readonly string[];
  /** The model that `--review` asks. By default it is the one in use. */
  readonly review_model?: string;
  /** The commands that every loop and checked build runs, and those that the user has yet to accept. */
  readonly checks?: readonly string[];
  readonly unaccepted_checks?: readonly string[];
  /** The files that it was read from. */
  readonly files: readonly string[];
  /** Where "build" goes by default, if limits on the usual mode would otherwise send it to a looser one. */
  readonly build_mode?: string;
  /** What it was made of, so that it can be made again after a restart. */
  readonly sources?: readonly Source[];
};

/** A mode in Markdown or a `config.yaml`, the user's or a project's. `fault` is what was wrong with it on disk. */
export type ConfigFile = {
  readonly kind: "mode" | "user" | "project" | "project_mode";
  readonly path: string;
  readonly text: string;
  readonly fault?: string;
};

/** The config files of the user's home, or of one folder of a project. */
export type Source = {
  readonly folder: string;
  readonly files: readonly ConfigFile[];
  /** The user has accepted these very files of a project. */
  readonly accepted?: boolean;
  /** The files are not known, as this record of them cannot be read. */
  readonly lost?: string;
};

/** The config that would hold if the user accepted these sources. */
export type Offer = { readonly config: Config; readonly sources: readonly Source[] };

/** The config that the files give, and a line for each fault. A faulty file gives only its limits. */
export type ConfigResult = {
  readonly config: Config;
  readonly faults: readonly string[];
  /** What holds instead while there is a fault, or a change of permissions that the user has not agreed to. */
  readonly kept?: Config;
  readonly offer?: Offer;
};

export function isProjectFile({ kind }: ConfigFile): boolean {
  return kind === "project" || kind === "project_mode";
}

export const FILE_TOOLS: readonly string[] = ["write", "edit", "apply_patch", "rename"];

export function hasFileTools({ enabled_tools }: Pick<Permissions, "enabled_tools">): boolean {
  return enabled_tools.length === 0 || enabled_tools.some((tool) => FILE_TOOLS.includes(tool));
}

/** A working mode is one that can build. Every other mode limits writes. */
export function isWorking(mode: Permissions): boolean {
  return hasFileTools(mode) && mode.writable_paths === undefined;
}

/** Whether the file tools may write nothing at all. */
export function isReadOnly(mode: Permissions): boolean {
  return !hasFileTools(mode) || mode.writable_paths?.length === 0;
}

export function isGuarded(mode: Permissions): boolean {
  return mode.bash_policy !== "off" || mode.enabled_tools.length > 0 || mode.writable_paths !== undefined;
}

export function findMode(config: Config, name: string | undefined): Mode | undefined {
  return config.modes.find(({ mode }) => mode === name);
}

/** Where "build" goes until the user has named a working mode. */
export function usualWorkingMode(config: Config): Mode | undefined {
  const candidates = [findMode(config, config.default_mode), findMode(config, "code"), ...config.modes];
  return findMode(config, config.build_mode) ?? candidates.find((mode) => mode && isWorking(mode));
}

export function permissionsOf(mode: Permissions): Permissions {
  const { enabled_tools, allow_tools, bash_policy, writable_paths, allow_commands, deny_commands, on_block } = mode;
  const limits = { enabled_tools, allow_tools, bash_policy, writable_paths, allow_commands, deny_commands, on_block };
  return { mode: mode.mode, ...limits, jail_network: mode.jail_network, role: mode.role };
}
