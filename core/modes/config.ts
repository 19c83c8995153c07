/**
 * From mode files and config files to a `Config`.
 *
 * Invariant: a file that has a fault, or is a project's and has not been accepted, adds its limits and nothing else.
 */
import { didYouMean } from "../util/text.ts";
import { asReadOnly, isAsStrict, withLimits } from "./limits.ts";
import {
  type Config,
  type ConfigFile,
  type ConfigResult,
  findMode,
  hasFileTools,
  isProjectFile,
  type Mode,
  usualWorkingMode,
} from "./mode.ts";
import { type Keys, readStatement, type Statement } from "./statement.ts";

/** A file, and whether it is taken whole. By default the user's own are, and a project's are not. */
export type FileToRead = ConfigFile & { readonly whole?: boolean };

/** In the user's own config, a path that starts with one of these can only be meant from the root of the disk. */
const SYSTEM_FOLDER = /^\/(etc|home|Users|root|usr|var|opt|tmp|private|mnt|srv|run|Volumes|Library)(\/|$)/;

/**
 * Reads `files`, in order, over `base`.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { BUILTIN_CONFIG, parseConfig } from "@pi-gearbox/core";
 *
 * const text = "plan:\n  bash_polcy: off\n";
 * const { faults } = parseConfig(BUILTIN_CONFIG, [{ kind: "user", path: "config.yaml", text }]);
 * assert.deepEqual(faults, ["config.yaml:2: plan.bash_polcy: unknown key. Did you mean bash_policy?"]);
 * ```
 */
export function parseConfig(base: Config, files: readonly FileToRead[]): ConfigResult {
  let config = base;
  const faults: string[] = [];
  // A project's default may be one of its modes that is not in force yet.
  const declared: string[] = [];
  for (const file of files) {
    const statement = readStatement(file);
    const names = statement.modes.map(([name]) => name);
    if (isProjectFile(file)) declared.push(...names);
    const known = [...new Set([...config.modes.map(({ mode }) => mode), ...declared, ...names])];
    const found = [...statement.faults, ...unknownDefault(statement, known), ...idleLimits(statement, config)];
    faults.push(...found);
    const isWhole = found.length === 0 && (file.whole ?? !isProjectFile(file));
    const next = (isWhole ? takeWhole : takeLimits)(withLists(config, statement, file, isWhole), statement, file);
    config = isWhole && !isProjectFile(file) ? next : withBuilder(config, next);
    if (found.length === 0) config = { ...config, files: [...new Set([...config.files, file.path])] };
  }
  return { config, faults };
}

function defaultOf({ settings }: Statement): string | undefined {
  return settings.findLast((each) => each.default_mode)?.default_mode?.toLowerCase();
}

function unknownDefault(statement: Statement, known: readonly string[]): string[] {
  const name = defaultOf(statement);
  if (name === undefined || known.includes(name)) return [];
  const message = `expected one of ${known.join(", ")}, found "${name}".${didYouMean(name, known)}`;
  return [statement.locate({ path: ["default_mode"], message })];
}

/** A contained command always has the network. */
function idleLimits({ modes, locate }: Statement, config: Config): string[] {
  const message = "cannot be false with bash_policy contained, whose commands always reach the network.";
  return modes.filter(([name, { jail_network, bash_policy = findMode(config, name)?.bash_policy }]) =>
    jail_network === false && bash_policy === "contained"
  ).map(([name]) => locate({ path: [name, "jail_network"], message }));
}

/** `/secrets` may be meant as in `.gitignore`, from the project's root, so it holds in both places. */
function withLists(config: Config, { settings }: Statement, file: ConfigFile, isWhole: boolean): Config {
  const both = (glob: string): string[] =>
    glob.startsWith("/") && (isProjectFile(file) || !SYSTEM_FOLDER.test(glob)) ? [glob, `.${glob}`] : [glob];
  const added = (
    key: "deny_commands" | "protected_paths" | "secret_paths" | "test_paths",
    spell: (item: string) => string[],
  ): string[] => [...new Set([...config[key], ...settings.flatMap((each) => each[key] ?? []).flatMap(spell)])];
  return {
    ...config,
    deny_commands: added("deny_commands", (rule) => [rule]),
    protected_paths: added("protected_paths", both),
    secret_paths: added("secret_paths", both),
    // To take files off the test side loosens the proofs.
    test_paths: added("test_paths", (glob) => glob.startsWith("!") && !isWhole ? [] : [glob.replace(/^(!?)\//, "$1")]),
  };
}

function takeWhole(base: Config, statement: Statement, file: ConfigFile): Config {
  let config = base;
  for (const [name, keys] of statement.modes) {
    const old = findMode(config, name);
    const mode = file.kind.endsWith("mode") ? replace(old, name, keys) : overlay(old ?? blank(name), keys);
    // A project cannot know what the user denies, so it only adds to that.
    const denied = old && isProjectFile(file) ? old.deny_commands : [];
    config = withMode(config, { ...mode, deny_commands: [...new Set([...denied, ...mode.deny_commands])] });
  }
  const { auto_mode_switch = config.auto_mode_switch, review_model, checks = [] } = statement.settings[0] ?? {};
  return {
    ...config,
    default_mode: findMode(config, defaultOf(statement))?.mode ?? config.default_mode,
    auto_mode_switch,
    ...review_model && { review_model },
    ...checks.length > 0 && { checks: [...new Set([...config.checks ?? [], ...checks.map((each) => each.trim())])] },
  };
}

function takeLimits(base: Config, statement: Statement): Config {
  let config = base;
  for (const [name, keys] of statement.modes) {
    const old = findMode(config, name);
    const mode = old ? withLimits(old, overlay(old, keys)) : asReadOnly(overlay(blank(name), keys));
    if (mode) config = withMode(config, mode);
  }
  const wanted = findMode(config, defaultOf(statement));
  const isStricter = wanted && isAsStrict(wanted, findMode(config, config.default_mode)!);
  return isStricter ? { ...config, default_mode: wanted.mode } : config;
}

/** A stricter default, or a limit on the mode that builds, must not send "build" to a looser one. */
function withBuilder(before: Config, after: Config): Config {
  const [builder, next] = [findMode(after, usualWorkingMode(before)?.mode), usualWorkingMode(after)];
  const isNamed = after.default_mode !== before.default_mode && after.default_mode === next?.mode;
  return builder && next && !isNamed && !isAsStrict(next, builder) ? { ...after, build_mode: builder.mode } : after;
}

/** A file that replaces a mode but is silent on its limits or its instructions has not asked to lose them. */
function replace(old: Mode | undefined, name: string, keys: Keys): Mode {
  const setsLimits = (keys.enabled_tools ?? keys.bash_policy ?? keys.writable_paths) !== undefined;
  const kept = { prompt_suffix: keys.prompt_suffix ?? old?.prompt_suffix, role: keys.role ?? old?.role };
  return overlay(old && !setsLimits ? old : blank(name), { ...keys, ...kept });
}

function blank(name: string): Mode {
  return {
    mode: name,
    description: "",
    status: `${name.toUpperCase()} MODE`,
    enabled_tools: [],
    allow_tools: [],
    bash_policy: "non_destructive",
    allow_commands: [],
    deny_commands: [],
    on_block: "ask",
    jail_network: false,
    border_label: ` ${name.toUpperCase()} `,
    border_style: "accent",
    prompt_suffix: "",
  };
}

function overlay(base: Mode, keys: Keys): Mode {
  const given = Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== undefined));
  const merged: Mode = { ...base, ...given, mode: base.mode };
  // Lists of tools are often written with commas.
  const mode = { ...merged, enabled_tools: merged.enabled_tools.flatMap((tools) => tools.split(/\s*,\s*/)) };
  if (keys.bash_policy !== undefined || base.bash_policy === "strict_readonly") return mode;
  // Limits on the file tools would mean nothing if the shell could still write.
  if (keys.enabled_tools && !hasFileTools(mode)) return { ...mode, bash_policy: "strict_readonly" };
  if (keys.writable_paths) {
    return { ...mode, bash_policy: keys.writable_paths.length > 0 ? "docs_only" : "strict_readonly" };
  }
  return mode;
}

function withMode(config: Config, mode: Mode): Config {
  const modes = findMode(config, mode.mode)
    ? config.modes.map((each) => each.mode === mode.mode ? mode : each)
    : [...config.modes, mode];
  return { ...config, modes };
}
