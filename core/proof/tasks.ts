/** Files of named tasks, such as `package.json` and Makefiles. */
import { isRecord, parseJson } from "../util/schema.ts";

export const TASK_FILES: readonly string[] = [
  "package.json",
  "deno.json",
  "deno.jsonc",
  "composer.json",
  "Makefile",
  "GNUmakefile",
  "makefile",
  "justfile",
  "Justfile",
];

/** A rule of a Makefile or a justfile: its name, what it needs, and its recipe. */
export const RULE = /^@?(\w[\w./-]*)[^:=\n]*:(?!=)(.*)((?:\r?\n+[ \t].*)*)/gm;

const COMMENT = /("(?:\\.|[^"\\\n])*")|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const LAST_COMMA = /("(?:\\.|[^"\\\n])*")|,(?=\s*[}\]])/g;

/** Deno and Bun allow comments and trailing commas in these files. */
export function jsonObject(text: string): Record<string, unknown> {
  const value = parseJson(text.replace(COMMENT, "$1").replace(LAST_COMMA, "$1"));
  return isRecord(value) ? value : {};
}

/** A file's tasks: for each name, the commands that it runs. A rule's prerequisites become a call of its runner. */
export function tasksOf(path: string, text: string): Map<string, string> {
  if (/\.jsonc?$/.test(path)) {
    const { scripts, tasks = scripts } = jsonObject(text);
    const commandOf = (body: unknown): string => isRecord(body) ? String(body.command) : [body].flat().join("\n");
    return new Map(Object.entries(isRecord(tasks) ? tasks : {}).map(([name, body]) => [name, commandOf(body)]));
  }
  const rules = [...text.replaceAll("\r", "").matchAll(RULE)];
  const expand = (body: string): string =>
    body.replace(
      /\$[({](\w+)[)}]/g,
      (_, name) => new RegExp(`^${name}\\s*[:?]?=(.*)`, "m").exec(text)?.[1]?.trim() ?? name,
    );
  const tasks = new Map(
    rules.map(([, name, needs, recipe]) => [name!, expand(`make - ${needs}${recipe!.replace(/^\s+[@-]*/gm, "\n")}`)]),
  );
  return rules[0] ? tasks.set("(default)", `make ${rules[0][1]}`) : tasks;
}
