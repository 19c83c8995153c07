/** From Markdown to a plan. This loads the Markdown lexer, so the reducers ask for it with an effect. */
import { renumber, withoutStep } from "../markdown/edits.ts";
import { readPlan } from "../markdown/plan.ts";
import { printable } from "../util/text.ts";
import { MAX_PLAN_LENGTH, pathOfItem, type PlanReading } from "./plan.ts";

/** `edit` is applied to the user's text first: its steps are numbered anew, maybe without one of them. */
export function readPlanText(markdown: string, edit?: { readonly without?: number }): PlanReading {
  const clean = printable(markdown.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")).trim();
  const text = !edit ? clean : edit.without === undefined ? renumber(clean) : withoutStep(clean, edit.without);
  const { goal, steps, files, tests, risks, changing, ticked, passedOver } = readPlan(text);
  const named = files.map(pathOfItem);
  const all = [...files, ...changing.filter((path) => !named.includes(path))];
  return { plan: { text, goal, steps, files: all, tests, risks, ...passedOver.length > 0 && { passedOver } }, ticked };
}

/** The plan in a file's text, or what is wrong with it. */
export function readPlanFile(path: string, text: string | undefined): PlanReading | string {
  if (text === undefined) return `There is no file ${path}.`;
  if (text.length > MAX_PLAN_LENGTH) {
    return `${path} is over ${MAX_PLAN_LENGTH} characters, which is the most for a plan. Split it.`;
  }
  if (text.includes("\0")) return `${path} is not UTF-8 text. Save it as UTF-8.`;
  const reading = readPlanText(text);
  if (reading.plan.steps.length > 0) return reading;
  return `${path} has no steps. Write them as checkboxes (- [ ] …), or as a list under a heading such as "Steps".`;
}
