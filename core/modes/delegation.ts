/** On entering a mode that delegates, makes sure that there is something to delegate to. */
import { ask, type EventOf, inform, type Output, type Situation, warn } from "../reducer.ts";

export function findSubagents({ mode, setup }: Situation, named: boolean): Output[] {
  return mode.role === "delegating" && !setup.isChild ? [{ type: "find_subagents", named }] : [];
}

export function subagentsFound(
  { obstacle, missing, named }: EventOf<"subagents_found">,
  { mode, setup }: Situation,
): Output[] {
  if (mode.role !== "delegating") return [];
  if (obstacle !== undefined) return [warn(obstacle)];
  if (missing.length === 0) return [];
  const names = missing.join(", ");
  if (!named || !setup.hasUI) return [inform(`To install the agents ${names}, run /mode ${mode.mode} in a terminal.`)];
  return [ask({
    type: "confirm",
    title: `Install the agents ${names}?`,
    message: "The subagent tool finds agents only in its own folder. This copies them there.",
    yes: { type: "agents_accepted", names: missing },
  })];
}
