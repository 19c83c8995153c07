/** Reads a plan from Markdown, whoever wrote it. This loads the lexer, so the reducers do not import it. */
import { oneLine } from "../util/text.ts";
import { unescapeLine } from "./escapes.ts";
import { type Row, rowsOf } from "./lexer.ts";
import { inlineLabel, listsOf } from "./lists.ts";
import { headingText, isProse, partsOf } from "./rows.ts";
import { type Section, sectionsOf } from "./sections.ts";
import { isTicked, type Step, stepsOf } from "./steps.ts";
import type { ReadPlan } from "./types.ts";

export { asChecklist, renumber, withoutStep, withTicks } from "./edits.ts";

/** The title, unless it is only "Plan" or "Tasks" and the goal is stated. With neither, the first thing said. */
function goalOf(rows: readonly Row[], sections: readonly Section[], steps: readonly Step[]): string {
  const heading = rows.find(({ role }) => role === "heading");
  const title = heading?.level === 1 ? unescapeLine(headingText(heading)).replace(/\s+/g, " ") : "";
  if (title && !/^(implementation )?(plan|tasks|todo)$/i.test(title)) return title;
  const says = (row: Row): boolean => isProse(row) && partsOf(row).body.trim() !== "";
  const stated = rows.map(inlineLabel).find((label) => label?.meaning === "goal")?.rest ??
    rows.find((row, at) => row.role === "text" && says(row) && sections[at]!.meaning === "goal")?.text ??
    rows.find(({ role, text }) => role === "hidden" && /^(title|name):/.test(text))?.text.replace(
      /^\w+:\s*["']?|["']$/g,
      "",
    );
  const opening = rows.slice(0, steps[0]?.at).find((row, at) =>
    says(row) && (sections[at]!.at !== at || !sections[at]!.meaning)
  );
  return oneLine(stated ?? (title || (opening ? headingText(opening) : steps[0]?.text ?? "")), 300);
}

/**
 * Every checkbox outside code, comments and front matter is a step. With none, the steps are the list under a heading
 * that means steps, or headings such as "Step 2: …", or else a numbered list that is not about something else.
 */
export function readPlan(markdown: string): ReadPlan {
  const rows = rowsOf(markdown);
  const sections = sectionsOf(rows);
  const steps = stepsOf(rows, sections);
  return {
    goal: goalOf(rows, sections, steps),
    steps: steps.map(({ text }) => text),
    ticked: steps.flatMap(({ box }, i) => isTicked(box) ? [i + 1] : []),
    ...listsOf(rows, sections),
  };
}
