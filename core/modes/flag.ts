/** With no UI, the input may come from anywhere, so nothing in it widens the mode that the command line gave. */
import type { Situation } from "../reducer.ts";
import { findMode, isGuarded, isReadOnly, type Mode } from "./mode.ts";

export const HELD_BY_FLAG = "With no UI, text cannot widen the mode that was given on the command line.";

/** Whether the flag rules out `target`, or with no target, any allowance. */
export function flagForbids({ setup, config, mode, working }: Situation, target?: Mode): boolean {
  if (setup.hasUI || setup.flag === undefined || target?.mode === mode.mode) return false;
  const name = setup.flag.toLowerCase();
  const given = name === "build" ? working : findMode(config, name);
  if (!given) return true;
  if (given.mode === target?.mode || (!isGuarded(given) && given.deny_commands.length === 0)) return false;
  const narrows = target !== undefined && isReadOnly(target) && target.bash_policy === "strict_readonly" &&
    target.allow_commands.length + target.allow_tools.length + given.enabled_tools.length +
          given.deny_commands.length === 0;
  return !narrows;
}
