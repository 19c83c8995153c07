/** The keys of the config files. Validation and the JSON Schema for editors both come from here. */
import { BOOLEAN, oneOf, type Schema, STRING, TEXT, TEXTS } from "../util/schema.ts";

function key(schema: Schema, description: string): Schema {
  return { ...schema, description };
}

export const MODE_SCHEMA: Schema = {
  type: "object",
  additionalProperties: false,
  properties: {
    mode: key(TEXT, "The mode's name."),
    description: key(STRING, "Its line in the picker."),
    role: key(
      oneOf("planning", "designing", "delegating"),
      "Has the mode treated as plan, arch or orchestrator is.",
    ),
    status: key(STRING, "Its text in the footer."),
    enabled_tools: key(TEXTS, "The tools that may be called, besides pi-gearbox's own. Empty or absent: all."),
    allow_tools: key(TEXTS, "Globs of further tools to let through."),
    bash_policy: key(
      oneOf("strict_readonly", "docs_only", "non_destructive", "contained", "off"),
      "How shell commands are judged.",
    ),
    writable_paths: key(TEXTS, "Globs that may be written. Absent: all."),
    allow_commands: key(TEXTS, "Leading words of commands that run, outside the jail."),
    deny_commands: key(TEXTS, "Leading words of commands that never run. Deny wins."),
    on_block: key(oneOf("ask", "deny"), "Whether a block opens a dialog."),
    jail_network: key(BOOLEAN, "Whether tests and scripts reach the network under strict_readonly and docs_only."),
    model: key(TEXT, "The model to use in this mode, as provider/id or id."),
    thinking: key(oneOf("off", "minimal", "low", "medium", "high", "xhigh", "max"), "The thinking level in this mode."),
    border_label: key(STRING, "The label in the editor's border."),
    border_style: key(oneOf("accent", "warning", "success", "muted"), "The label's colour."),
    prompt_suffix: key(STRING, "The mode's instructions to the model."),
  },
};

const SHARED_KEYS: Readonly<Record<string, Schema>> = {
  default_mode: key(TEXT, "The mode of a new session."),
  deny_commands: key(TEXTS, "Leading words of commands that never run, in any mode."),
  protected_paths: key(TEXTS, "Globs that are never written, in any mode."),
  secret_paths: key(TEXTS, "Globs of further files that are hidden in the jail, and read only with your leave."),
  test_paths: key(
    TEXTS,
    "Globs of further files that judge the work, as tests do. One that starts with ! makes files source.",
  ),
  checks: key(TEXTS, "Commands that every loop and checked build runs. A project's must first be accepted."),
};

export const PROJECT_SCHEMA: Schema = {
  type: "object",
  additionalProperties: MODE_SCHEMA,
  properties: SHARED_KEYS,
};

export const USER_SCHEMA: Schema = {
  type: "object",
  additionalProperties: MODE_SCHEMA,
  properties: {
    ...SHARED_KEYS,
    auto_mode_switch: key(BOOLEAN, "Whether the agent's request for a mode is granted unasked."),
    review_model: key(TEXT, "The model that --review asks, as provider/id or id."),
  },
};

/** A schema as editors need it: also accepting the forms that `loosen` reads. */
export function forEditors({ properties, additionalProperties, ...schema }: Schema): object {
  if (schema.type === "array") return { ...schema, type: ["array", "string", "null"] };
  if (schema.enum) return { ...schema, enum: schema.enum.flatMap((value) => [value, value.toUpperCase()]) };
  if (!properties) return schema;
  return {
    ...schema,
    type: ["object", "null"],
    properties: Object.fromEntries(Object.entries(properties).map(([name, inner]) => [name, forEditors(inner)])),
    additionalProperties: additionalProperties && forEditors(additionalProperties),
  };
}
