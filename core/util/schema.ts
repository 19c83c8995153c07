/** The part of JSON Schema that describes config files, blueprints, tool calls and stored entries, and its validator. */
import { didYouMean, oneLine } from "./text.ts";

/** A schema for values of type `T`. */
export interface Schema<T = unknown> {
  /** Never set. It only carries the type. */
  readonly sample?: T;
  readonly type?: "object" | "array" | "string" | "number" | "integer" | "boolean";
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: false | Schema;
  readonly items?: Schema;
  readonly minLength?: 1;
}

export interface Problem {
  readonly path: readonly string[];
  readonly message: string;
}

export const STRING: Schema<string> = { type: "string" };
export const TEXT: Schema<string> = { type: "string", minLength: 1 };
export const STRINGS: Schema<readonly string[]> = listOf(STRING);
export const TEXTS: Schema<readonly string[]> = listOf(TEXT);
export const NUMBER: Schema<number> = { type: "number" };
export const INTEGER: Schema<number> = { type: "integer" };
export const BOOLEAN: Schema<boolean> = { type: "boolean" };

export type TypeOf<S> = S extends Schema<infer T> ? T : never;
type Fields = Readonly<Record<string, Schema>>;

export function listOf<T>(items: Schema<T>): Schema<readonly T[]> {
  return { type: "array", items };
}

export function oneOf<const T extends string>(...values: readonly T[]): Schema<T> {
  return { type: "string", enum: values };
}

/** An object with the first set of properties, and maybe some of the second. */
export function object<Required extends Fields, Optional extends Fields = Record<never, Schema>>(
  required: Required,
  optional?: Optional,
): Schema<
  & { readonly [Key in keyof Required]: TypeOf<Required[Key]> }
  & { readonly [Key in keyof Optional]?: TypeOf<Optional[Key]> }
> {
  return { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const EXPECTED = {
  object: "keys and values",
  array: "a list",
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
} as const;

function hasType({ type, enum: values, minLength }: Schema, value: unknown): boolean {
  if (type === "string") {
    return typeof value === "string" && values?.includes(value) !== false && !(minLength && !value.trim());
  }
  if (type === "object") return isRecord(value);
  if (type === "array") return Array.isArray(value);
  if (type === "boolean") return typeof value === "boolean";
  return type === undefined || (type === "integer" ? Number.isInteger(value) : Number.isFinite(value));
}

function schemaOf({ properties, additionalProperties }: Schema, key: string): Schema | false | undefined {
  return properties && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
}

const NO_PROBLEMS: readonly Problem[] = [];

/** All that is wrong with `value`. It allocates nothing for a sound one, as a session may hold thousands. */
export function validate(schema: Schema, value: unknown): readonly Problem[] {
  if (!hasType(schema, value)) {
    const expected = schema.enum ? `one of ${schema.enum.join(", ")}` : EXPECTED[schema.type ?? "object"];
    const found = isRecord(value)
      ? EXPECTED.object
      : Array.isArray(value)
      ? EXPECTED.array
      : oneLine(JSON.stringify(value) ?? "nothing", 40);
    const hint = schema.enum && typeof value === "string" ? didYouMean(value, schema.enum) : "";
    return [{ path: [], message: `expected ${expected}, found ${found}.${hint}` }];
  }
  if (schema.type !== "object" && schema.type !== "array") return NO_PROBLEMS;
  const record = value as Record<string, unknown>;
  let problems = NO_PROBLEMS;
  for (const key in record) {
    const inner = schema.items ?? schemaOf(schema, key);
    if (inner === undefined || record[key] === undefined) continue;
    const found = inner ? validate(inner, record[key]) : [{ path: [], message: unknownKey(key, schema) }];
    if (found.length > 0) {
      problems = [...problems, ...found.map(({ path, message }) => ({ path: [key, ...path], message }))];
    }
    if (problems.length >= 10) break;
  }
  for (const key of schema.required ?? []) {
    if (record[key] === undefined) problems = [...problems, { path: [key], message: "is missing." }];
  }
  return problems;
}

function unknownKey(key: string, { properties = {} }: Schema): string {
  const known = Object.keys(properties);
  return `unknown key.${didYouMean(key, known) || ` Expected one of ${known.join(", ")}.`}`;
}

/** Reads a value as a person means it: one item for a list, any case for a choice, and an empty key for no value. */
export function loosen(schema: Schema, value: unknown): unknown {
  if (schema.type === "array") return value === null ? [] : Array.isArray(value) ? value : [value];
  if (schema.enum && typeof value === "string") return value.toLowerCase();
  if (schema.type !== "object") return value ?? undefined;
  if (!isRecord(value)) return value ?? {};
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const inner = schemaOf(schema, key);
      return [key, inner ? loosen(inner, item) : item];
    }),
  );
}

/** The value without whatever in it does not fit the schema. A list that has lost all its items is gone too. */
export function soundPart(schema: Schema, value: unknown): unknown {
  if (!hasType(schema, value)) return undefined;
  if (Array.isArray(value)) {
    const items = value.filter((item) => validate(schema.items ?? {}, item).length === 0);
    return items.length > 0 || value.length === 0 ? items : undefined;
  }
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => {
      const inner = schemaOf(schema, key);
      const part = inner ? soundPart(inner, item) : undefined;
      return part === undefined ? [] : [[key, part]];
    }),
  );
}

export function describeProblems(problems: readonly Problem[]): string {
  return problems.map(({ path, message }) => `${path.join(".")}: ${message}`).join(" ");
}

/** The value with its type, or a sentence for each thing that is wrong with it. */
export function readAs<T extends object>(schema: Schema<T>, value: unknown): T | string {
  const problems = validate(schema, value);
  return problems.length === 0 ? value as T : describeProblems(problems);
}

/** The value of a JSON text, or undefined if it is none. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
