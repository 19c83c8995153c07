/** Looking at saved loops: `/loop-list`, `/loop-next` and `/loop-save`. */
import { OUTCOME_NAMES } from "../proof/wording.ts";
import { complain, type Output } from "../reducer.ts";
import { lines } from "../util/text.ts";
import type { Loop } from "./loop.ts";
import { FILE_OPTIONS } from "./options.ts";
import { historyTable } from "./report.ts";
import { loopIdOf } from "./run.ts";
import { findLoop, type LoopState, noSuchLoop } from "./state.ts";
import { echo } from "./widget.ts";
import { nextPrompt } from "./wording.ts";

export function statusOf(loop: Loop, { run }: LoopState): string {
  return loopIdOf(run) === loop.id ? "running" : loop.outcome ? OUTCOME_NAMES[loop.outcome.kind] : "saved";
}

export function catalogue(state: LoopState): string {
  if (state.loops.length === 0) return noSuchLoop(state, undefined);
  return state.loops.map((loop) => {
    const { blueprint, outcome, iterations } = loop;
    const status = statusOf(loop, state);
    const part = (name: string, text: string): string | false => text !== "" && `${name}: ${text}`;
    return lines(
      `Loop ${loop.id}: ${status}${outcome && status !== "running" ? ` (${outcome.reason})` : ""}`,
      echo(blueprint.objective, blueprint.verification, loop.options),
      part("Criteria", blueprint.criteria.join("; ")),
      part("State model", blueprint.stateModel),
      part("Iteration prompt", blueprint.iterationPrompt),
      part("Reflection", blueprint.reflectionCadence),
      part("Stop rules", blueprint.stopRules.join("; ")),
      part("First prompt", blueprint.nextPrompt),
      ...iterations.length > 0 ? historyTable(loop, Infinity) : [],
    );
  }).join("\n\n");
}

export function askAbout(state: LoopState, what: "list" | "next" | "save", args: string): Output[] {
  const id = what === "next" && args !== "" ? Number(args) : state.latest;
  const loop = findLoop(state, id);
  if (!loop) return [complain(noSuchLoop(state, args))];
  if (what !== "save") return [{ type: "set_editor", text: what === "list" ? catalogue(state) : nextPrompt(loop) }];
  const content = {
    ...loop.blueprint,
    ...Object.fromEntries(FILE_OPTIONS.map(([key, , { get }]) => [key, get(loop.options)])),
  };
  return [{ type: "save_blueprint", path: args || `loop-${loop.id}.yaml`, content }];
}
