/**
 * The package's tools as the model sees them. They are in every request, so they are terse: the notices that need a
 * field explain it, and each tool validates its own input, with errors that say how to mend the call.
 */
import type { Config } from "../modes/mode.ts";
import {
  BOOLEAN,
  INTEGER,
  isRecord,
  listOf,
  object,
  oneOf,
  parseJson,
  type Schema,
  STRING,
  STRINGS,
  TEXT,
} from "../util/schema.ts";
import type { AgentQuestion } from "./signal.ts";

/** One of the package's own tools. */
export interface ToolSpec {
  /** Its name, for `own_tool_called`. */
  readonly name: string;
  /** What the model is told of it. */
  readonly description: string;
  /** A JSON Schema of its input. */
  readonly parameters: object;
  /** Another extension's tool of this name serves as well. */
  readonly replaceable?: boolean;
}

export const PLAN_ACTION: Schema<"submit" | "step"> = oneOf("submit", "step");
export const LOOP_ACTION: Schema<"save" | "list" | "checkpoint" | "pause"> = oneOf(
  "save",
  "list",
  "checkpoint",
  "pause",
);
export const CHECKPOINT_STATUS: Schema<"done" | "continue" | "blocked"> = oneOf("done", "continue", "blocked");
export const QUESTIONNAIRE_INPUT: Schema<{ readonly questions: readonly AgentQuestion[] }> = object({
  questions: listOf(object({ question: TEXT }, { options: STRINGS })),
});

/** The tools that a host offers to the model. */
export const TOOLS: readonly ToolSpec[] = [
  {
    name: "plan",
    description: "Submit a plan for approval, or tick a step of the approved one. tests are shell commands.",
    parameters: object({ action: PLAN_ACTION }, {
      goal: STRING,
      steps: STRINGS,
      files: STRINGS,
      tests: STRINGS,
      risks: STRINGS,
      step: INTEGER,
    }),
  },
  {
    name: "loop_designer",
    description: "Save a loop that the user asked for, or checkpoint its iteration. verification is shell commands.",
    parameters: object({ action: LOOP_ACTION }, {
      id: INTEGER,
      objective: STRING,
      stateModel: STRING,
      iterationPrompt: STRING,
      verification: STRINGS,
      criteria: STRINGS,
      reflectionCadence: STRING,
      stopRules: STRINGS,
      nextPrompt: STRING,
      autoStart: BOOLEAN,
      status: CHECKPOINT_STATUS,
      progress: STRING,
    }),
  },
  {
    name: "request_mode_switch",
    description: "Ask the user to switch mode.",
    parameters: object({ mode: STRING, reason: STRING }),
  },
  {
    name: "questionnaire",
    replaceable: true,
    description: "Ask the user up to 4 questions.",
    parameters: QUESTIONNAIRE_INPUT,
  },
];

/** `TOOLS`, with the modes of this config named to the model. */
export function toolsFor({ modes }: Config): ToolSpec[] {
  const names = modes.map(({ mode }) => mode).join(", ");
  return TOOLS.map((tool) =>
    tool.name === "request_mode_switch" ? { ...tool, description: `${tool.description.slice(0, -1)}: ${names}.` } : tool
  );
}

/**
 * A call's input as the model meant it. Some models send a list as JSON text, and some fill every optional field, with
 * `null`, an empty text or 0.
 */
export function tidyInput({ parameters }: Pick<ToolSpec, "parameters">, input: unknown): unknown {
  const { type, properties, items, required = [] } = parameters as Schema;
  const parsed = typeof input === "string" && (type === "array" || type === "object") ? parseJson(input) : undefined;
  const value = typeof parsed === "object" && parsed !== null ? parsed : input;
  if (type === "array") {
    return typeof value === "string"
      ? [value]
      : Array.isArray(value)
      ? value.map((each) => tidyInput({ parameters: items! }, each))
      : value;
  }
  if (!properties || !isRecord(value)) return value;
  const given = Object.entries(value).filter(([key, each]) =>
    required.includes(key) || (each !== null && each !== "" && each !== 0)
  );
  return Object.fromEntries(
    given.map((
      [key, each],
    ) => [key, Object.hasOwn(properties, key) ? tidyInput({ parameters: properties[key]! }, each) : each]),
  );
}
