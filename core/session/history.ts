/** Reads a session's branch back. */
import { type Entry, FORMAT, isEntryType, readEntry } from "../protocol/entry.ts";
import type { HistoryItem } from "../protocol/input.ts";
import { migrate, NO_PLAN, planAfter } from "../protocol/migration.ts";
import { type Output, raise, warn } from "../reducer.ts";
import { isRecord } from "../util/schema.ts";
import { counted } from "../util/text.ts";

const TORN = "A line of this session's file is damaged, so the mode that it was left in is not known. " +
  "Choose one with /mode.";

function mayBeSwitch(data: unknown): boolean {
  return !isRecord(data) || data.v !== FORMAT || !isEntryType(data.type) || data.type === "mode";
}

/** The signal with all that a branch says, and a warning if some of it could not be read. */
export function restore(history: readonly HistoryItem[]): Output[] {
  const entries: Entry[] = [];
  let replies: string[] = [];
  let plan = NO_PLAN;
  let unreadable = 0, modeInDoubt = false, submitted = false, torn = false;
  for (const item of history) {
    if (item.type === "prompt") submitted = false;
    else if (item.type === "reply") replies.push(item.text);
    else if (item.type === "gap") [modeInDoubt, torn] = [true, true];
    else {
      const data = migrate(item.data, plan);
      const entry = readEntry(data);
      if (!entry) {
        unreadable++;
        modeInDoubt ||= mayBeSwitch(data);
        continue;
      }
      entries.push(entry);
      plan = planAfter(plan, entry);
      if (entry.type === "mode") [modeInDoubt, submitted, replies] = [false, false, []];
      else if (entry.type === "plan") submitted = true;
    }
  }
  const skipped = warn(`Skipped ${counted(unreadable, "stored pi-gearbox record")} that could not be read.`);
  return [
    raise({ type: "restored", entries, modeInDoubt, replies, submitted }),
    ...unreadable > 0 ? [skipped] : [],
    ...torn && modeInDoubt ? [warn(TORN)] : [],
  ];
}
