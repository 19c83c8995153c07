/** A loop that aims at a number: reading it, and comparing two. */
import { type Proof, proof } from "../proof/proof.ts";
import { oneLine, printable, tail } from "../util/text.ts";
import type { Exit } from "./check.ts";
import type { CheckResult } from "./loop.ts";
import type { Aim } from "./options.ts";

/** The best files so far. Those that the run began with have no proofs. */
export type Best = {
  readonly value: number;
  readonly snapshot: string;
  readonly proved?: { readonly results: readonly CheckResult[]; readonly proofs: readonly Proof[] };
};

const NUMBER_IN_TEXT =
  /(?<![\w.])[-+]?(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?(?![\d.]*\d)/gi;

/** The last number that a command printed, or why there is none. */
export function numberOf(command: string, { status, ended, output }: Exit): number | string {
  const name = `\`${oneLine(command, 200)}\``;
  const text = printable(output.slice(-4000).replace(/\r\n?/g, "\n")).trim();
  const end = text === "" ? "" : `: ${oneLine(tail(text, 200), 200)}`;
  if (status !== 0 || ended) return `${name} ${ended ? "did not end in time" : `failed (exit ${status})`}${end}`;
  const value = Number(text.match(NUMBER_IN_TEXT)?.at(-1)?.replaceAll(",", ""));
  return Number.isFinite(value) ? value : `${name} printed no number${end}`;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function beats({ direction }: Aim, value: number | string | undefined, best: number): value is number {
  return typeof value === "number" && (direction === "minimize" ? value < best : value > best);
}

/** The better number stands in for the control. */
export function withNumberAsControl(proofs: readonly Proof[], first: number, best: number): Proof[] {
  return proofs.map((each) =>
    each.name === "control" ? proof("control", "pass", `the number went from ${first} to ${best}`) : each
  );
}
