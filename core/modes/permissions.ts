/** Tells an edit of the config that changes what the agent may do from one that changes only looks or words. */
import { sameJson } from "../util/text.ts";
import { type Config, permissionsOf } from "./mode.ts";

function flatten(
  { modes, default_mode, auto_mode_switch, deny_commands, protected_paths }: Config,
): Map<string, unknown> {
  const ofModes = modes.flatMap((mode) =>
    Object.entries(permissionsOf(mode)).map(([key, value]) => [`${mode.mode}.${key}`, value] as const)
  );
  return new Map([...Object.entries({ default_mode, auto_mode_switch, deny_commands, protected_paths }), ...ofModes]);
}

/** One line for each permission that differs. */
export function permissionChanges(before: Config, after: Config): string[] {
  const [old, now] = [flatten(before), flatten(after)];
  const shown = (value: unknown): string => JSON.stringify(value) ?? "unset";
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((key) => !sameJson(old.get(key), now.get(key)))
    .map((key) => `${key}: ${shown(old.get(key))} → ${shown(now.get(key))}`);
}
