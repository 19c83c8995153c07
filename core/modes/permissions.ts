/** Tells an edit of the config that changes what the agent may do from one that changes only looks or words. */
import { ask, complain, type EventOf, type Output, raise, warn } from "../reducer.ts";
import type { Setup } from "../session/setup.ts";
import { lines, sameJson, someOf } from "../util/text.ts";
import { type Config, type ConfigResult, permissionsOf } from "./mode.ts";

function flatten(
  { modes, default_mode, auto_mode_switch, deny_commands, protected_paths, secret_paths, test_paths }: Config,
): Map<string, unknown> {
  const ofModes = modes.flatMap((mode) =>
    Object.entries(permissionsOf(mode)).map(([key, value]) => [`${mode.mode}.${key}`, value] as const)
  );
  return new Map([
    ...Object.entries({ default_mode, auto_mode_switch, deny_commands, protected_paths, secret_paths, test_paths }),
    ...ofModes,
  ]);
}

/** One line for each permission that differs. */
export function permissionChanges(before: Config, after: Config): string[] {
  const [old, now] = [flatten(before), flatten(after)];
  const shown = (value: unknown): string => JSON.stringify(value) ?? "unset";
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((key) => !sameJson(old.get(key), now.get(key)))
    .map((key) => `${key}: ${shown(old.get(key))} → ${shown(now.get(key))}`);
}

/** A config that was read again is refused, applied, or first put to the user. One that they asked for needs no question. */
export function judgeConfig(inForce: Config, read: ConfigResult, asked: boolean): Output {
  if (read.faults.length > 0) return complain(lines(...read.faults, "The last good config stays in force."));
  const changes = asked ? [] : permissionChanges(inForce, read.config);
  return raise(changes.length > 0 ? { type: "config_changed", read, changes } : { type: "config_confirmed", read });
}

export function confirmConfig({ read, changes }: EventOf<"config_changed">, { hasUI }: Setup): Output {
  if (!hasUI) return warn("A config file changed a permission. With nobody to confirm it, it is not applied.");
  const message = lines(...someOf(changes, 12), "The agent may have made this edit.");
  return ask({
    type: "confirm",
    title: "Apply the changed permissions?",
    message,
    yes: { type: "config_confirmed", read },
  });
}
