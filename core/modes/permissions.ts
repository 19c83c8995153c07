/** Tells an edit of the config that changes what the agent may do from one that changes only looks or words. */
import { oneLine, sameJson } from "../util/text.ts";
import { type Config, findMode, type Mode, permissionsOf } from "./mode.ts";

type Fields = Readonly<Record<string, unknown>>;

function settingsOf(config: Config): Fields {
  const { default_mode, auto_mode_switch, deny_commands, protected_paths, secret_paths, test_paths } = config;
  const checks = config.checks ?? [];
  return { default_mode, auto_mode_switch, deny_commands, protected_paths, secret_paths, test_paths, checks };
}

function shown(key: string, value: unknown): string {
  return key === "prompt_suffix" ? `"${oneLine(String(value), 24)}"` : JSON.stringify(value) ?? "unset";
}

function differences(prefix: string, before: Fields, after: Fields): string[] {
  const comparable = (value: unknown): unknown => Array.isArray(value) ? value.toSorted() : value;
  return Object.keys({ ...before, ...after })
    .filter((key) => !sameJson(comparable(before[key]), comparable(after[key])))
    .map((key) => `${prefix}${key}: ${shown(key, before[key])} → ${shown(key, after[key])}`);
}

function describeNew(mode: Mode): string {
  const { mode: name, on_block: _onBlock, ...limits } = permissionsOf(mode);
  const isSet = ([key, value]: [string, unknown]): boolean =>
    Array.isArray(value) ? value.length > 0 || key === "writable_paths" : Boolean(value);
  const set = Object.entries({ ...limits, model: mode.model }).filter(isSet);
  return `${name}: a new mode, with ${set.map(([key, value]) => `${key} ${shown(key, value)}`).join(", ")}`;
}

function changes(before: Config, after: Config, fieldsOf: (mode: Mode) => Fields): string[] {
  return [
    ...differences("", settingsOf(before), settingsOf(after)),
    ...after.modes.flatMap((mode) => {
      const old = findMode(before, mode.mode);
      if (old === mode) return [];
      return old ? differences(`${mode.mode}.`, fieldsOf(old), fieldsOf(mode)) : [describeNew(mode)];
    }),
    ...before.modes.filter(({ mode }) => !findMode(after, mode)).map(({ mode }) => `${mode}: this mode is removed`),
  ];
}

/** One line for each permission that differs. */
export function permissionChanges(before: Config, after: Config): string[] {
  return changes(before, after, permissionsOf);
}

/** One line for each thing that differs, also in looks, words and models. */
export function allChanges(before: Config, after: Config): string[] {
  return changes(before, after, (mode) => mode);
}
