/** A plan's parts as Markdown that reads back to the same parts. No library is loaded for this. */
import { fenced } from "../util/text.ts";
import { isTest, VERBATIM } from "./commands.ts";
import { escapeLines } from "./escapes.ts";
import type { PlanParts } from "./types.ts";

function item(marker: string, text: string): string {
  const margin = " ".repeat(marker.length + 1);
  return escapeLines(text).map((line, i) => i === 0 ? `${marker} ${line}` : line && margin + line).join("\n");
}

/** A command that a reader would doubt or split goes in a block that marks all of it as one test. */
function test(command: string): string {
  return isTest(command, true) && !command.includes("\u00a0")
    ? `- \`${command}\``
    : fenced(command).replace("\n", `${VERBATIM}\n`);
}

/** The parts must be printable, trimmed and not empty, and the goal one line. */
export function composeText({ goal, steps, files, tests, risks, changing = [] }: PlanParts): string {
  const sections: [string, string[]][] = [
    ["Steps", steps.map((step, i) => item(`${i + 1}.`, step))],
    ["Files", files.map((file) => item("-", file))],
    ["Tests", tests.map(test)],
    ["Tests that will change", changing.map((path) => `- \`${path.replaceAll("`", "").replaceAll("\n", " ")}\``)],
    ["Risks", risks.map((risk) => item("-", risk))],
  ];
  // Markdown drops the last run of # from a heading.
  const title = `# ${escapeLines(goal)[0]}${/\s#+$/.test(goal) ? " #" : ""}`;
  const filled = sections.filter(([, items]) => items.length > 0);
  return [title, ...filled.map(([name, items]) => [`## ${name}`, ...items].join("\n"))].join("\n\n");
}
