/** Reads the YAML that `/loop-save` writes: a blueprint, with the user's checks and limits under the options' names. */
import { BOOLEAN, type Schema, TEXTS } from "../util/schema.ts";
import { readYaml } from "../util/yaml.ts";
import { BLUEPRINT_SCHEMA, completeBlueprint, MAX_BLUEPRINT_LENGTH } from "./blueprint.ts";
import type { Blueprint, LoopRequest } from "./loop.ts";
import { LIMIT_NAMES, type LoopOptions, mergeOptions, withLimit } from "./options.ts";

const FILE_SCHEMA: Schema = {
  ...BLUEPRINT_SCHEMA,
  additionalProperties: false,
  properties: {
    ...BLUEPRINT_SCHEMA.properties,
    checks: TEXTS,
    fresh: BOOLEAN,
    // A limit may be a number or text, and `withLimit` judges it.
    ...Object.fromEntries(LIMIT_NAMES.map((name) => [name, {}])),
  },
};

/** The request to run the file's loop, with `typed` over its options, or what is wrong with the file. */
export function parseBlueprintFile(text: string, path: string, typed: LoopOptions): LoopRequest | string {
  const { value, faults, locate } = readYaml(text, path, FILE_SCHEMA);
  if (faults.length > 0) return faults.join("\n");
  const given = value as Partial<Blueprint> & { checks?: string[]; fresh?: boolean } & Record<string, unknown>;
  let options: LoopOptions = { checks: given.checks ?? [], fromFile: given.checks, fresh: given.fresh };
  for (const name of LIMIT_NAMES.filter((each) => given[each] !== undefined)) {
    const next = withLimit(options, name, typeof given[name] === "object" ? "a list" : String(given[name]));
    if (typeof next === "string") return locate({ path: [name], message: next });
    options = next;
  }
  const blueprint = completeBlueprint(given);
  if (JSON.stringify(blueprint).length > MAX_BLUEPRINT_LENGTH) {
    return `${path}: the blueprint is over ${MAX_BLUEPRINT_LENGTH} characters.`;
  }
  return { kind: "given", blueprint, options: mergeOptions(options, typed) };
}
