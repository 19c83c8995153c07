/** What a plan is. */
import type { Site } from "../guard/rules.ts";
import type { CheckResult } from "../loop/loop.ts";
import type { LoopOptions } from "../loop/options.ts";
import { composeText } from "../markdown/compose.ts";
import type { Proof, Say } from "../proof/proof.ts";
import type { FileChange } from "../snapshots/snapshot.ts";
import { shortPath } from "../util/path.ts";
import { digest, printable } from "../util/text.ts";

/** A plan. `text` is Markdown, and is what gets built; the other fields are what it says. */
export type Plan = {
  readonly text: string;
  readonly goal: string;
  readonly steps: readonly string[];
  readonly files: readonly string[];
  readonly tests: readonly string[];
  readonly risks: readonly string[];
  /** The commands that the text shows among its tests, but that are not run. */
  readonly passedOver?: readonly string[];
};

/** A plan as it was read from Markdown, with the steps that are ticked there, counted from 1. */
export type PlanReading = { readonly plan: Plan; readonly ticked: readonly number[] };

/** Who wrote a plan: the agent with its tool or in prose, the user in the editor, or whoever wrote a file. */
export type PlanSource = "agent" | "prose" | "user" | "file";

/** The file that a plan is kept in. `seen` is the digest of what it last said, and `tainted` that the agent changed that. */
export type PlanFile = { readonly path: string; readonly seen: string; readonly tainted?: boolean };

/** What the user wants a plan to be built with. */
export type BuildOptions = { readonly fresh?: boolean; readonly loop?: LoopOptions };

export const MAX_PLAN_LENGTH = 50_000;

/** The path or glob in an item of a plan's files, which may have a remark after it. */
export function pathOfItem(item: string): string {
  return /^`([^`]+)`/.exec(item)?.[1] ?? item.replace(/(\s+[(—–-]|:\s).*$/s, "");
}

/** The same for two plans that differ only in their checkboxes or spacing. */
export function digestOf({ text, steps, files, tests }: Plan): string {
  return digest(JSON.stringify([steps, files, tests, text.replace(/\[[\sxX✓✔✅~/-]\]|\s/g, "")]));
}

/** The plan with these parts. Nothing that the user cannot see is left in them. */
export function composePlan(given: { readonly goal: string } & Partial<Omit<Plan, "text">>): Plan {
  const clean = (items: readonly string[] = []): string[] =>
    items.map((item) => printable(item).trim()).filter(Boolean);
  const parts = {
    goal: printable(given.goal).trim().replace(/\s+/g, " "),
    steps: clean(given.steps).map((step, i) => step.replace(new RegExp(`^${i + 1}[.)]\\s+`), "")),
    files: clean(given.files),
    tests: clean(given.tests),
    risks: clean(given.risks),
  };
  return { ...parts, text: composeText(parts) };
}

/**
 * The ticks that steps keep from one revision to the next: those whose text has not changed. Steps with the same text
 * are paired in order. If some of them are gone, nobody knows which, so the rest are done only if all were.
 */
export function keptTicks(before: readonly string[], ticked: readonly number[], after: readonly string[]): number[] {
  const [old, done] = [numbersByText(before), new Set(ticked)];
  return [...numbersByText(after)].flatMap(([text, now]) => {
    const were = (old.get(text) ?? []).map((n) => done.has(n));
    return now.filter((_, i) => were.length > now.length ? were.every(Boolean) : were[i]);
  }).sort((a, b) => a - b);
}

function numbersByText(steps: readonly string[]): Map<string, number[]> {
  const numbers = new Map<string, number[]>();
  steps.forEach((text, i) => numbers.get(text)?.push(i + 1) ?? numbers.set(text, [i + 1]));
  return numbers;
}

/** What the user has said may happen, by approving the plan. */
export function sayOf({ files, file }: Plan & { readonly file?: PlanFile }, { project: [root] }: Site): Say {
  return { planFiles: files.map(pathOfItem), noWork: file && [shortPath(file.path, root)] };
}

/** What came of a build: its changes, the results of the plan's tests on the files of `snapshot`, and the proofs. */
export type Build = {
  readonly changes?: readonly FileChange[];
  readonly snapshot?: string;
  readonly results: readonly CheckResult[];
  readonly proofs: readonly Proof[];
};

/** The latest plan, and how far it has come. */
export type Progress = Plan & {
  /** Each revision has an id of its own, counted from 1 along the branch. */
  readonly id: number;
  readonly source: PlanSource;
  readonly status: "pending" | "approved" | "closed";
  /** The steps that are done, from 1. */
  readonly ticked: readonly number[];
  /** The files when it, or the plan that it revises, was approved. */
  readonly baseline?: string;
  /** It revises a plan that was being built. */
  readonly isMidBuild?: boolean;
  readonly file?: PlanFile;
  /** How often ticks were taken away. */
  readonly setbacks?: number;
};
