/** A blueprint as the agent or a file gives it. */
import { object, type Schema, STRING, TEXT, TEXTS } from "../util/schema.ts";
import { printable } from "../util/text.ts";
import type { Blueprint } from "./loop.ts";

export const BLUEPRINT_SCHEMA: Schema<Partial<Blueprint>> = object({ objective: TEXT }, {
  stateModel: STRING,
  iterationPrompt: STRING,
  verification: TEXTS,
  criteria: TEXTS,
  reflectionCadence: STRING,
  stopRules: TEXTS,
  nextPrompt: STRING,
});

export const MAX_BLUEPRINT_LENGTH = 50_000;

/** Fills in the parts that were left out of a value that fits the schema. */
export function completeBlueprint(given: Partial<Blueprint>): Blueprint {
  const text = (value = ""): string => printable(value).trim();
  const objective = text(given.objective);
  return {
    objective,
    stateModel: text(given.stateModel),
    iterationPrompt: text(given.iterationPrompt),
    verification: (given.verification ?? []).map(text),
    criteria: (given.criteria ?? []).map(text),
    reflectionCadence: text(given.reflectionCadence),
    stopRules: (given.stopRules ?? []).map(text),
    nextPrompt: text(given.nextPrompt) || text(given.iterationPrompt) || objective,
  };
}
