/** On entering orchestrator mode, makes sure that there is something to delegate to. */
import type { Event } from "../event.ts";
import { type Around, inform, type Output, warn } from "../reducer.ts";

const NO_TOOL = "Orchestrator mode delegates with a `subagent` tool, and there is none. " +
  "On Pi 1.x, run `pi install npm:pi-subagents`; on any Pi, install its example in examples/extensions/subagent.";

export function delegation(event: Event, { mode, host }: Around): Output[] {
  if (mode.mode !== "orchestrator" || host.isChild) return [];
  switch (event.type) {
    case "restored":
    case "cycle_pressed":
      return [{ type: "find_subagents", named: false }];
    case "mode_named":
      return event.name.toLowerCase() === mode.mode ? [{ type: "find_subagents", named: true }] : [];
    case "subagents_found": {
      if (event.provider === "none") return [warn(NO_TOOL)];
      // Pi's example looks only in the agent directory. Other extensions find the agents through the manifest.
      if (event.provider !== "example" || event.missing.length === 0) return [];
      const names = event.missing.join(", ");
      if (!event.named || !host.hasUI) {
        return [inform(`To install the agents ${names}, run /mode orchestrator in a terminal.`)];
      }
      const message = "Pi's subagent example finds agents only in its own folder. This copies them there.";
      return [{
        type: "confirm",
        title: `Install the agents ${names}?`,
        message,
        yes: { type: "agents_accepted", names: event.missing },
      }];
    }
    case "agents_accepted":
      return [{ type: "copy_agents", names: event.names }];
    default:
      return [];
  }
}
