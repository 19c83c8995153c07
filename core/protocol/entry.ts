/**
 * What is stored in a session.
 *
 * Each entry is one fact, and its size does not depend on those before it. A reducer changes what must outlast a
 * restart only by replaying an entry, so the restored state is the live one.
 */
import type { Plan, PlanFile, PlanSource } from "../approval/plan.ts";
import type { Grant } from "../guard/rules.ts";
import type { Blueprint, CheckResult, Iteration, Usage } from "../loop/loop.ts";
import type { LoopOptions } from "../loop/options.ts";
import type { ModelChoice } from "../modes/mode.ts";
import type { Outcome } from "../proof/proof.ts";
import {
  BOOLEAN,
  INTEGER,
  isRecord,
  listOf,
  NUMBER,
  object,
  oneOf,
  type Schema,
  STRING,
  STRINGS,
  validate,
} from "../util/schema.ts";

/**
 * A new kind of entry or a new optional field needs no new format. Raise this only with a step in `migration.ts`, and
 * keep a session of the old format as a fixture.
 */
export const FORMAT = 2;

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
  | {
    readonly type: "plan";
    readonly id: number;
    readonly plan: Plan;
    readonly source: PlanSource;
    readonly ticked?: readonly number[];
    /** It takes the place of the plan before it, whose baseline and file it keeps. */
    readonly revises?: boolean;
  }
  | { readonly type: "plan_file"; readonly id: number; readonly file: PlanFile }
  | { readonly type: "plan_status"; readonly id: number; readonly status: "approved" | "closed" }
  | { readonly type: "plan_baseline"; readonly id: number; readonly snapshot: string }
  | { readonly type: "plan_step"; readonly id: number; readonly step: number; readonly undone?: boolean }
  | {
    readonly type: "loop";
    readonly id: number;
    readonly blueprint: Blueprint;
    readonly options: LoopOptions;
    readonly snapshot?: string;
    /** The plan that it builds, and the files at that plan's approval. */
    readonly plan?: number;
    readonly origin?: string;
    readonly words?: readonly string[];
  }
  | {
    readonly type: "loop_start";
    readonly id: number;
    readonly options: LoopOptions;
    readonly snapshot?: string;
    /** The number of those files, in a loop that aims at one. */
    readonly value?: number;
    readonly unit?: string;
  }
  | {
    readonly type: "loop_baseline";
    readonly id: number;
    readonly results: readonly CheckResult[];
    readonly value?: number;
    readonly workedInDesign?: boolean;
  }
  | { readonly type: "loop_words"; readonly id: number; readonly text: string }
  | { readonly type: "loop_refusal"; readonly id: number; readonly text: string }
  | { readonly type: "iteration"; readonly id: number; readonly n: number; readonly iteration: Iteration }
  | { readonly type: "loop_end"; readonly id: number; readonly outcome: Outcome; readonly used?: Usage }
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
  projectChecks: STRINGS,
  mayChange: STRINGS,
  keepGreen: BOOLEAN,
  repeat: INTEGER,
  review: BOOLEAN,
  aim: object({ command: STRING, direction: oneOf("minimize", "maximize") }),
  report: STRING,
});
const RESULTS = listOf(
  object({ command: STRING, passed: BOOLEAN, summary: STRING, tail: STRING }, {
    failed: INTEGER,
    failing: STRINGS,
    log: STRING,
  }),
);
const ABOUT: Schema<Readonly<Record<string, string>>> = { type: "object", additionalProperties: STRING };
const FINDING = object({ text: STRING }, { file: STRING, line: INTEGER, test: STRING });
const PROOF = object(
  { name: STRING, verdict: oneOf("pass", "fail", "unknown"), summary: STRING, findings: listOf(FINDING) },
  { notes: STRINGS },
);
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
  {
    results: RESULTS,
    snapshot: STRING,
    proofs: listOf(PROOF),
    value: {} as Schema<number | string>,
    kept: BOOLEAN,
    files: object({ count: INTEGER, paths: STRINGS }),
    undone: BOOLEAN,
    openSteps: listOf(INTEGER),
  },
);

/** The compiler holds each schema to its entry, so a type cannot change without the stored format being looked at. */
const SCHEMAS: { readonly [Type in Entry["type"]]: Schema<Omit<Extract<Entry, { type: Type }>, "type">> } = {
  mode: object({ mode: STRING }, {
    working: STRING,
    beforeArch: STRING,
    ownModel: object({}, { model: STRING, thinking: STRING }),
  }),
  grant: object({
    grant: object({ kind: oneOf("words", "subcommand", "command", "path", "secret", "tool"), words: STRINGS }, {
      mode: STRING,
    }),
  }),
  notice: object({ after: STRING, about: ABOUT, text: STRING }),
  cut: object({ after: STRING }),
  document: object({ path: STRING }),
  plan: object({
    id: INTEGER,
    plan: object({ goal: STRING, text: STRING, ...LISTS }, { passedOver: STRINGS }),
    source: oneOf("agent", "prose", "user", "file"),
  }, { ticked: listOf(INTEGER), revises: BOOLEAN }),
  plan_file: object({ id: INTEGER, file: object({ path: STRING, seen: STRING }, { tainted: BOOLEAN }) }),
  plan_status: object({ id: INTEGER, status: oneOf("approved", "closed") }),
  plan_baseline: object({ id: INTEGER, snapshot: STRING }),
  plan_step: object({ id: INTEGER, step: INTEGER }, { undone: BOOLEAN }),
  loop: object({ id: INTEGER, blueprint: BLUEPRINT, options: OPTIONS }, {
    snapshot: STRING,
    plan: INTEGER,
    origin: STRING,
    words: STRINGS,
  }),
  loop_start: object({ id: INTEGER, options: OPTIONS }, { snapshot: STRING, value: NUMBER, unit: STRING }),
  loop_baseline: object({ id: INTEGER, results: RESULTS }, { value: NUMBER, workedInDesign: BOOLEAN }),
  loop_words: object({ id: INTEGER, text: STRING }),
  loop_refusal: object({ id: INTEGER, text: STRING }),
  iteration: object({ id: INTEGER, n: INTEGER, iteration: ITERATION }),
  loop_end: object({
    id: INTEGER,
    outcome: object({
      kind: oneOf("done", "unverified", "review", "paused"),
      reason: STRING,
      notes: STRINGS,
      proofs: listOf(PROOF),
    }),
  }, { used: object({ time: NUMBER, tokens: NUMBER, cost: NUMBER }) }),
  rewind: object({ undo: STRING, label: STRING }, { to: STRING }),
};

/** The data to keep in the session for an entry. */
export function writeEntry(entry: Entry): unknown {
  return { v: FORMAT, ...entry };
}

export function isEntryType(type: unknown): type is Entry["type"] {
  return typeof type === "string" && Object.hasOwn(SCHEMAS, type);
}

/** The entry that stored data of today's format holds, if it is sound. */
export function readEntry(data: unknown): Entry | undefined {
  const sound = isRecord(data) && data.v === FORMAT && isEntryType(data.type) &&
    validate(SCHEMAS[data.type], data).length === 0;
  return sound ? data as Entry : undefined;
}
