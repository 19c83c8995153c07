/** Plans as Markdown and as files, and the project's decision records. */
import { readFileSync, writeFileSync } from "node:fs";
import { digestOf, type PlanReading } from "../../../core/approval/plan.ts";
import { readPlanFile, readPlanText } from "../../../core/approval/reading.ts";
import { asChecklist, withTicks } from "../../../core/markdown/edits.ts";
import { describeRevision } from "../../../core/markdown/revision.ts";
import type { Effect } from "../../../core/protocol/effect.ts";
import { recordsMentioning } from "../../../core/records/mentions.ts";
import { shortPath } from "../../../core/util/path.ts";
import { attempt, messageOf, readText, realPath } from "../disk.ts";
import type { Driver } from "../driver.ts";
import type { Performers } from "../table.ts";
import { locate, saveFile } from "./files.ts";
import { findRecords } from "./records.ts";

export type PlanEffect = Extract<
  Effect,
  { type: "read_plan" | "load_plan" | "save_plan" | "tick_file" | "read_plan_file" | "describe_plan" }
>;

function readingOf(path: string, name: string): PlanReading | string {
  try {
    return readPlanFile(name, readText(path));
  } catch (error) {
    return messageOf(error);
  }
}

export function planPerformers(driver: Driver): Performers<PlanEffect> {
  return {
    read_plan: ({ text, purpose }) =>
      driver.send({
        type: "plan_read",
        purpose,
        reading: readPlanText(text, purpose.type === "edit" ? purpose : undefined),
      }),
    load_plan({ path: name, build }) {
      const path = realPath(locate(driver, name));
      driver.send({ type: "plan_loaded", path, reading: readingOf(path, name), build });
    },
    read_plan_file: ({ path, by }) =>
      driver.send({ type: "plan_file_read", path, reading: readingOf(path, shortPath(path, driver.setup.cwd)), by }),
    save_plan({ path, text, ticked, plan }) {
      const checklist = `${asChecklist(text, ticked)}\n`;
      saveFile(driver, {
        path,
        text: checklist,
        overwrite: false,
        of: { plan, seen: digestOf(readPlanText(checklist).plan) },
      });
    },
    tick_file({ path, step, undone }) {
      const bytes = attempt(() => readFileSync(path));
      const text = bytes?.toString() ?? "";
      const ticked = withTicks(text, [step], undone);
      // A file that is gone, or that is no longer UTF-8, is the user's to mend.
      if (ticked !== text && bytes!.equals(new TextEncoder().encode(text))) writeFileSync(path, ticked);
    },
    describe_plan: ({ plan, before, call, then }) =>
      driver.send({
        type: "plan_described",
        text: plan.text,
        changes: before && describeRevision(before, plan),
        mentions: recordsMentioning(plan.files, findRecords(driver)),
        call,
        then,
      }),
  };
}
