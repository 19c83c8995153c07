/** From the text of mode files and config files to a `Config`. A faulty file adds faults and nothing else. */
import { MAX_FILE_BYTES, tooLarge } from "../util/file_limit.ts";
import { basename } from "../util/path.ts";
import { isRecord } from "../util/schema.ts";
import { didYouMean } from "../util/text.ts";
import { readYaml } from "../util/yaml.ts";
import { splitFrontMatter } from "./front_matter.ts";
import { MODE_SCHEMA, PROJECT_SCHEMA, USER_SCHEMA } from "./keys.ts";
import { type Config, type ConfigResult, findMode, hasFileTools, type Mode } from "./mode.ts";

/** A file to read: a mode in Markdown, the user's `config.yaml`, or a project's. */
export type ConfigFile = { readonly kind: "mode" | "user" | "project"; readonly path: string; readonly text: string };

type Keys = Partial<Mode>;
type Reader = (base: Config, file: ConfigFile) => ConfigResult;

/** `/mode` takes these as its own words. */
const RESERVED = ["build", "status", "reload", "why", "allow"];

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
export function parseConfig(base: Config, files: readonly ConfigFile[]): ConfigResult {
  let config = base;
  const faults: string[] = [];
  for (const file of files) {
    const read = file.text.length > MAX_FILE_BYTES
      ? { config, faults: [tooLarge(file.path)] }
      : READERS[file.kind](config, file);
    faults.push(...read.faults);
    if (read.faults.length === 0) config = { ...read.config, files: [...config.files, file.path] };
  }
  return { config, faults };
}

const READERS: Readonly<Record<ConfigFile["kind"], Reader>> = {
  mode(config, { path, text }) {
    const { yaml, body } = splitFrontMatter(text);
    if (yaml === undefined) return { config, faults: [`${path}:1: the front matter is not closed by a line of ---.`] };
    const { value, faults, locate } = readYaml(yaml, path, MODE_SCHEMA);
    if (faults.length > 0) return { config, faults };
    const keys = value as Keys;
    const name = (keys.mode ?? basename(path).replace(/\.md$/i, "")).toLowerCase();
    const fault = nameFault(name);
    if (fault) return { config, faults: [locate({ path: ["mode"], message: fault })] };
    // A file that replaces a mode but is silent on its limits or its instructions has not asked to lose them.
    const old = findMode(config, name);
    const setsLimits = (keys.enabled_tools ?? keys.bash_policy ?? keys.writable_paths) !== undefined;
    const start = old && !setsLimits ? old : blank(name);
    const prompt_suffix = [keys.prompt_suffix?.trim(), body].filter(Boolean).join("\n\n") || old?.prompt_suffix;
    return {
      config: withMode(config, overlay(start, { ...keys, prompt_suffix, role: keys.role ?? old?.role })),
      faults,
    };
  },

  user(base, { path, text }) {
    const { value, faults: found, locate } = readYaml(text, path, USER_SCHEMA);
    const top = Object.keys(USER_SCHEMA.properties ?? {});
    const names = isRecord(value) ? Object.keys(value).filter((name) => !top.includes(name)) : [];
    if (found.length > 0) {
      const hinted = (fault: string): string => {
        const name = names.find((each) => fault.includes(`: ${each}: expected`));
        return fault + (name ? didYouMean(name, top) : "");
      };
      return { config: base, faults: found.map(hinted) };
    }
    const settings = value as Partial<Config> & Record<string, Keys>;
    const faults: string[] = [];
    let config = tighten(base, settings);
    for (const key of names) {
      const name = key.toLowerCase();
      const keys = settings[key]!;
      const twice = names.find((other) => other.toLowerCase() === name) !== key
        ? "this mode is given twice."
        : undefined;
      const renamed = (keys.mode ?? name).toLowerCase() !== name ? "its mode key names another mode." : undefined;
      const fault = nameFault(name) ?? twice ?? renamed;
      if (fault) faults.push(locate({ path: [key], message: fault }));
      config = withMode(config, overlay(findMode(config, name) ?? blank(name), keys));
    }
    const { auto_mode_switch = false, review_model } = settings;
    const default_mode = settings.default_mode?.toLowerCase() ?? config.default_mode;
    if (!findMode(config, default_mode)) {
      const known = config.modes.map(({ mode }) => mode);
      const message = `expected one of ${known.join(", ")}, found "${default_mode}".${didYouMean(default_mode, known)}`;
      faults.push(locate({ path: ["default_mode"], message }));
    }
    return { config: { ...config, default_mode, auto_mode_switch, ...review_model && { review_model } }, faults };
  },

  project(config, { path, text }) {
    const { value, faults } = readYaml(text, path, PROJECT_SCHEMA);
    return { config: faults.length > 0 ? config : tighten(config, value as Partial<Config>), faults };
  },
};

function tighten(
  config: Config,
  { deny_commands = [], protected_paths = [], secret_paths = [], test_paths = [] }: Partial<Config>,
): Config {
  return {
    ...config,
    deny_commands: [...config.deny_commands, ...deny_commands],
    protected_paths: [...config.protected_paths, ...protected_paths],
    secret_paths: [...config.secret_paths, ...secret_paths],
    test_paths: [...config.test_paths, ...test_paths],
  };
}

function nameFault(name: string): string | undefined {
  if (RESERVED.includes(name)) return `"${name}" is a word of /mode, and cannot name a mode.`;
  return /^[\p{L}\d][\p{L}\d_-]*$/u.test(name)
    ? undefined
    : `expected a name of letters, digits, - and _, found "${name}".`;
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
