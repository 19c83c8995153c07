/** Reads the YAML that `/loop-save` writes: a blueprint, with the user's checks and limits under the options' names. */
import { BOOLEAN, type Schema, TEXTS } from "../util/schema.ts";
import { didYouMean, listed, oneLine } from "../util/text.ts";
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

/** The file of the loop called `name` in the first of `folders` that has one, or an error that says what they have. */
export function findNamedLoop(
  name: string,
  folders: readonly { readonly path: string; readonly names: readonly string[] }[],
): { readonly path: string } | { readonly fault: string } {
  const stem = (file: string): string => file.replace(/\.ya?ml$/i, "");
  const loops = folders.flatMap(({ path, names }) =>
    names.filter((file) => stem(file) !== file).toSorted().map((file) => ({
      name: stem(file),
      path: `${path}/${file}`,
    }))
  );
  const found = loops.find((loop) => loop.name === stem(name)) ??
    loops.find((loop) => loop.name.toLowerCase() === stem(name).toLowerCase());
  if (found) return { path: found.path };
  const known = [...new Set(loops.map((loop) => loop.name))];
  const where = folders.map(({ path }) => path).join(" or ");
  const there = known.length > 0
    ? ` The loops in ${where} are ${listed(known, 30)}.${didYouMean(name, known)}`
    : where && ` There is no loop in ${where}.`;
  return {
    fault: `There is no file ${oneLine(name, 200)}.${there} Give a loop's id or name, or a file from /loop-save.`,
  };
}
