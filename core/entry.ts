/**
 * What is stored in a session, and how it is read back.
 *
 * Each entry is one fact, and its size does not depend on those before it. A reducer changes what must outlast a
 * restart only by replaying an entry, so the restored state is the live one.
 */
import type { Plan } from "./approval/plan.ts";
import type { Event, HistoryItem } from "./event.ts";
import type { Grant } from "./guard/rules.ts";
import type { Blueprint, CheckResult, Iteration, Outcome } from "./loop/loop.ts";
import type { LoopOptions } from "./loop/options.ts";
import type { ModelChoice } from "./modes/mode.ts";
import {
  BOOLEAN,
  INTEGER,
  isRecord,
  NUMBER,
  object,
  oneOf,
  type Schema,
  STRING,
  STRINGS,
  validate,
} from "./util/schema.ts";

/** Raise this only with a migration in `readEntry`, and keep a session of the old format as a fixture. */
export const FORMAT = 1;

/** One stored fact. */
export type Entry =
  | {
    readonly type: "mode";
    readonly mode: string;
    readonly working?: string;
    readonly beforeArch?: string;
    readonly ownModel?: ModelChoice;
  }
  | { readonly type: "grant"; readonly grant: Grant }
  | {
    readonly type: "notice";
    readonly after: string;
    readonly about: Readonly<Record<string, string>>;
    readonly text: string;
  }
  | { readonly type: "cut"; readonly after: string }
  | { readonly type: "document"; readonly path: string }
  | { readonly type: "plan"; readonly plan: Plan; readonly source: "agent" | "prose" | "user" }
  | { readonly type: "plan_status"; readonly status: "approved" | "closed" }
  | { readonly type: "plan_baseline"; readonly snapshot: string }
  | { readonly type: "plan_step"; readonly step: number }
  | {
    readonly type: "loop";
    readonly id: number;
    readonly blueprint: Blueprint;
    readonly options: LoopOptions;
    readonly snapshot?: string;
  }
  | { readonly type: "loop_start"; readonly id: number; readonly options: LoopOptions; readonly snapshot?: string }
  | { readonly type: "loop_baseline"; readonly id: number; readonly results: readonly CheckResult[] }
  | { readonly type: "iteration"; readonly id: number; readonly n: number; readonly iteration: Iteration }
  | { readonly type: "loop_end"; readonly id: number; readonly outcome: Outcome }
  | { readonly type: "rewind"; readonly undo: string; readonly label: string; readonly to?: string };

const LISTS = { steps: STRINGS, files: STRINGS, tests: STRINGS, risks: STRINGS };
const OPTIONS = object({ checks: STRINGS }, {
  max: INTEGER,
  checkTimeout: NUMBER,
  time: NUMBER,
  tokens: NUMBER,
  cost: NUMBER,
  fresh: BOOLEAN,
  fromFile: STRINGS,
});
const RESULTS: Schema = {
  type: "array",
  items: object({ command: STRING, passed: BOOLEAN, summary: STRING, tail: STRING }),
};
const BLUEPRINT = object({
  objective: STRING,
  stateModel: STRING,
  iterationPrompt: STRING,
  verification: STRINGS,
  criteria: STRINGS,
  reflectionCadence: STRING,
  stopRules: STRINGS,
  nextPrompt: STRING,
});
const ITERATION = object(
  {
    status: oneOf("done", "continue", "blocked", "none"),
    progress: STRING,
    nextPrompt: STRING,
    time: NUMBER,
    tokens: NUMBER,
    cost: NUMBER,
  },
  { results: RESULTS, snapshot: STRING },
);

const SCHEMAS: Readonly<Record<Entry["type"], Schema>> = {
  mode: object({ mode: STRING }, {
    working: STRING,
    beforeArch: STRING,
    ownModel: object({}, { model: STRING, thinking: STRING }),
  }),
  grant: object({
    grant: object({ kind: oneOf("words", "subcommand", "command", "path", "tool"), words: STRINGS }, { mode: STRING }),
  }),
  notice: object({ after: STRING, about: { type: "object", additionalProperties: STRING }, text: STRING }),
  cut: object({ after: STRING }),
  document: object({ path: STRING }),
  plan: object({ plan: object({ goal: STRING, text: STRING, ...LISTS }), source: oneOf("agent", "prose", "user") }),
  plan_status: object({ status: oneOf("approved", "closed") }),
  plan_baseline: object({ snapshot: STRING }),
  plan_step: object({ step: INTEGER }),
  loop: object({ id: INTEGER, blueprint: BLUEPRINT, options: OPTIONS }, { snapshot: STRING }),
  loop_start: object({ id: INTEGER, options: OPTIONS }, { snapshot: STRING }),
  loop_baseline: object({ id: INTEGER, results: RESULTS }),
  iteration: object({ id: INTEGER, n: INTEGER, iteration: ITERATION }),
  loop_end: object({
    id: INTEGER,
    outcome: object({ kind: oneOf("done", "unverified", "review", "paused"), reason: STRING, notes: STRINGS }),
  }),
  rewind: object({ undo: STRING, label: STRING }, { to: STRING }),
};

/** The data to keep in the session for an entry. */
export function writeEntry(entry: Entry): unknown {
  return { v: FORMAT, ...entry };
}

function schemaFor(data: unknown): Schema | undefined {
  const known = isRecord(data) && data.v === FORMAT && typeof data.type === "string" &&
    Object.hasOwn(SCHEMAS, data.type);
  return known ? SCHEMAS[data.type as Entry["type"]] : undefined;
}

function readEntry(data: unknown): Entry | undefined {
  const schema = schemaFor(data);
  return schema && validate(schema, data).length === 0 ? data as Entry : undefined;
}

/** What a branch says, and how many of its entries could not be read. */
export function readHistory(history: readonly HistoryItem[]): { restored: Event; unreadable: number } {
  const entries: Entry[] = [];
  let replies: string[] = [];
  let unreadable = 0, modeInDoubt = false, submitted = false;
  for (const item of history) {
    if (item.type === "prompt") submitted = false;
    else if (item.type === "reply") replies.push(item.text);
    else {
      const entry = readEntry(item.data);
      if (!entry) {
        unreadable++;
        modeInDoubt ||= (schemaFor(item.data) ?? SCHEMAS.mode) === SCHEMAS.mode;
        continue;
      }
      entries.push(entry);
      if (entry.type === "mode") [modeInDoubt, submitted, replies] = [false, false, []];
      else if (entry.type === "plan") submitted = true;
    }
  }
  return { restored: { type: "restored", entries, modeInDoubt, replies, submitted }, unreadable };
}
