/** What changed from one revision of a plan to the next, in short lines. */
import { diffArrays } from "diff";
import { clip, oneLine } from "../util/text.ts";
import type { PlanParts } from "./types.ts";

const LISTS = { steps: "step", files: "file", tests: "test", changing: "changing test", risks: "risk" } as const;
const WIDTH = 200;
/** Words kept on each side of a change. */
const CONTEXT = 5;
/** Each new item is compared with each lost one, so a plan that is all new is only listed. */
const MAX_PAIRS = 2500;

function wordsOf(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** The share of their words that two texts have in common. */
function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return 2 * [...a].filter((word) => b.has(word)).length / (a.size + b.size);
}

function changedWords(before: string, after: string): string {
  const changes = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: 200 });
  if (!changes) return oneLine(after, WIDTH);
  const pieces = changes.map(({ value, added, removed }, i) => {
    if (added) return `${changes[i - 1]?.removed ? "" : " "}{+${oneLine(value.join(" "), WIDTH / 2)}+}`;
    if (removed) return ` [-${oneLine(value.join(" "), WIDTH / 2)}-]`;
    const head = i === 0 ? [] : value.slice(0, CONTEXT);
    const tail = i === changes.length - 1 ? [] : value.slice(-CONTEXT);
    return ` ${(value.length > head.length + tail.length + 1 ? [...head, "…", ...tail] : value).join(" ")}`;
  });
  return clip(pieces.join("").trim(), WIDTH * 2);
}

/** For each item of `after`, the item of `before` that it is, or is a rewording of. */
function origins(before: readonly string[], after: readonly string[]): (number | undefined)[] {
  const places = new Map<string, number[]>();
  before.forEach((text, i) => places.get(text)?.push(i) ?? places.set(text, [i]));
  const from = after.map((text) => places.get(text)?.shift());
  const lost = new Set([...places.values()].flat());
  const fresh = [...after.keys()].filter((i) => from[i] === undefined);
  if (lost.size * fresh.length > MAX_PAIRS) return from;
  const [old, now] = [before, after].map((list) => list.map((text) => new Set(wordsOf(text.toLowerCase()))));
  const pairs = fresh.flatMap((to) => [...lost].map((at) => ({ at, to, like: likeness(old![at]!, now![to]!) })));
  for (const { at, to } of pairs.filter(({ like }) => like >= 0.5).sort((a, b) => b.like - a.like)) {
    if (from[to] === undefined && lost.delete(at)) from[to] = at;
  }
  return from;
}

function describeList(noun: string, before: readonly string[], after: readonly string[]): string[] {
  const name = (i: number): string => noun === "step" ? `step ${i + 1}` : noun;
  const from = origins(before, after);
  const kept = from.filter((at) => at !== undefined);
  const stays = new Set(kept);
  const lines = [
    ...before.flatMap((text, i) => stays.has(i) ? [] : `- ${name(i)}: ${oneLine(text, WIDTH)}`),
    ...after.flatMap((text, i) => {
      const at = from[i];
      if (at === undefined) return `+ ${name(i)}: ${oneLine(text, WIDTH)}`;
      return before[at] === text ? [] : `~ ${name(i)}: ${changedWords(before[at]!, text)}`;
    }),
  ];
  if (noun === "step" && kept.some((at, i) => at < kept[i - 1]!)) {
    lines.push(
      clip(
        `~ the steps are in another order: ${from.map((at) => at === undefined ? "new" : at + 1).join(", ")}`,
        WIDTH,
      ),
    );
  }
  return lines;
}

/** A step that is gone has the number that it had, and any other the number that it has now. */
export function describeRevision(before: PlanParts, after: PlanParts): string[] {
  const goal = before.goal === after.goal ? [] : [`~ goal: ${changedWords(before.goal, after.goal)}`];
  return goal.concat(
    ...(Object.keys(LISTS) as (keyof typeof LISTS)[]).map((list) =>
      describeList(LISTS[list], before[list] ?? [], after[list] ?? [])
    ),
  );
}
