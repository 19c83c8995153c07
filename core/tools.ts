/**
 * The package's tools as the model sees them. They are in every request, so they are terse: the notices that need a
 * field explain it, and each tool validates its own input, with errors that say how to mend the call.
 */
import { BOOLEAN, INTEGER, object, oneOf, type Schema, STRING, STRINGS } from "./util/schema.ts";

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly parameters: Schema;
  /** Another extension's tool of this name serves as well. */
  readonly replaceable?: boolean;
}

export const TOOLS: readonly ToolSpec[] = [
  {
    name: "plan",
    description: "Submit a plan for approval, or tick a step of the approved one. tests are shell commands.",
    parameters: object({ action: oneOf("submit", "step") }, {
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
    parameters: object({ action: oneOf("save", "list", "checkpoint", "pause") }, {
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
      status: oneOf("done", "continue", "blocked"),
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
    parameters: object({ questions: { type: "array", items: object({ question: STRING }, { options: STRINGS }) } }),
  },
];
