/**
 * The package's tools as the model sees them. They are in every request, so they are terse: the notices that need a
 * field explain it, and each tool validates its own input, with errors that say how to mend the call.
 */
import { BOOLEAN, INTEGER, listOf, object, oneOf, type Schema, STRING, STRINGS, TEXT } from "../util/schema.ts";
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
