/** Reads the YAML that `/loop-save` writes: a blueprint, with the user's checks and limits under the options' names. */
import { BOOLEAN, type Schema, TEXTS } from "../util/schema.ts";
import { readYaml } from "../util/yaml.ts";
import { BLUEPRINT_SCHEMA, completeBlueprint, MAX_BLUEPRINT_LENGTH } from "./blueprint.ts";
import type { Blueprint, LoopRequest } from "./loop.ts";
import { commandsOf, FILE_OPTIONS, type LoopOptions, mergeOptions, NO_OPTIONS, withOption } from "./options.ts";

const FILE_SCHEMA: Schema = {
  ...BLUEPRINT_SCHEMA,
  additionalProperties: false,
  properties: {
    ...BLUEPRINT_SCHEMA.properties,
    // A limit may be a number or text, and `withOption` judges it.
    ...Object.fromEntries(
      FILE_OPTIONS.map(([key, , { expected, repeats }]) => [key, repeats ? TEXTS : expected ? {} : BOOLEAN]),
    ),
  },
};

/** The request to run the file's loop, with `typed` over its options, or what is wrong with the file. */
export function parseBlueprintFile(text: string, path: string, typed: LoopOptions): LoopRequest | string {
  const { value, faults, locate } = readYaml(text, path, FILE_SCHEMA);
  if (faults.length > 0) return faults.join("\n");
  const given = value as Partial<Blueprint> & Record<string, unknown>;
  let options = NO_OPTIONS;
  for (const [key, name, { repeats, expected }] of FILE_OPTIONS) {
    if (given[key] === undefined || (!expected && !given[key])) continue;
    if (!repeats && typeof given[key] === "object") {
      return locate({ path: [key], message: `expected ${expected}, found a list.` });
    }
    for (const each of [given[key]].flat()) {
      const next = withOption(options, name, String(each));
      if (typeof next === "string") return locate({ path: [key], message: next });
      options = next;
    }
  }
  const blueprint = completeBlueprint(given);
  if (JSON.stringify(blueprint).length > MAX_BLUEPRINT_LENGTH) {
    return `${path}: the blueprint is over ${MAX_BLUEPRINT_LENGTH} characters.`;
  }
  return { kind: "given", blueprint, options: mergeOptions({ ...options, fromFile: commandsOf(options) }, typed) };
}
