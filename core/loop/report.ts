/** What the user sees of a loop: the echo of the request, the live widget and the closing table. */
import type { Outcome } from "../proof/proof.ts";
import type { Situation, Step } from "../reducer.ts";
import { counted, lines, oneLine } from "../util/text.ts";
import { maxOf } from "./limits.ts";
import { checksOf, type Loop } from "./loop.ts";
import { DEFAULT_CHECK_TIMEOUT, formatCost, formatTime, formatTokens, type LoopOptions } from "./options.ts";
import { loopIdOf, type Phase, usageOf } from "./run.ts";
import { findLoop, type LoopState } from "./state.ts";
import { checkLine } from "./wording.ts";

export const OUTCOME_NAMES: Readonly<Record<Outcome["kind"], string>> = {
  done: "done",
  unverified: "done, unverified",
  review: "needs review",
  paused: "paused",
};

const PHASES: Readonly<Record<Phase, string>> = {
  waiting: "waiting for the agent",
  preparing: "preparing",
  designing: "designing",
  due: "starting",
  measuring: "first checks",
  working: "working",
  checking: "checking",
  proving: "proving",
};

export function echo(objective: string, verification: readonly string[], options: LoopOptions): string {
  const { time, tokens, cost, fresh, checkTimeout = DEFAULT_CHECK_TIMEOUT } = options;
  const limits = [
    counted(maxOf(options), "iteration"),
    time && formatTime(time),
    tokens && `${formatTokens(tokens)} tokens`,
    cost && formatCost(cost),
    `${formatTime(checkTimeout)} for each check`,
    fresh && "a fresh context each time",
  ];
  const checks = checksOf(verification, options).map(({ command }) => `Check: ${command}`);
  return lines(`Objective: ${oneLine(objective, 400)}`, `Limits: ${limits.filter(Boolean).join(", ")}`, ...checks);
}

export function loopWidget(state: LoopState, now: number): string[] {
  const { run } = state;
  if (!run) return [];
  const loop = findLoop(state, loopIdOf(run));
  const { options } = run;
  const used = usageOf(run, now);
  const against = (format: (value: number) => string, value: number, limit: number | undefined): string =>
    format(value) + (limit === undefined ? "" : `/${format(limit)}`);
  const budgets =
    `  ${against(formatTime, used.time, options.time)} · ${
      against(formatTokens, used.tokens, options.tokens)
    } tokens · ` +
    `${against(formatCost, used.cost, options.cost)} · Esc or /loop-stop pauses`;
  if (!loop || !("loop" in run)) return [`Loop · ${PHASES[run.phase]}`, budgets];

  const starting = run.phase === "due" || run.phase === "measuring";
  const n = loop.iterations.length + Number(starting || run.phase === "working");
  const last = n - run.iterations - (starting ? 1 : 0) + maxOf(options);
  const results = "results" in run ? run.results : run.evidence ?? [];
  const checks = checksOf(loop.blueprint.verification, options).map(({ command }, i) => {
    const result = results[i];
    const short = oneLine(command, 52);
    return `  ${
      result
        ? checkLine({ ...result, command: short })
        : `${"results" in run && i === results.length ? "▸" : "·"} ${short}`
    }`;
  });
  const title = `Loop ${loop.id} · iteration ${n}/${last} · ${PHASES[run.phase]} · `;
  const more = checks.length > 7 ? [`  and ${checks.length - 6} more checks`] : checks.slice(6);
  return [title + oneLine(loop.blueprint.objective, 77 - title.length), ...checks.slice(0, 6), ...more, budgets];
}

/** The iterations, with their progress cut to fit the width. */
export function historyTable({ iterations, baseline }: Loop, width = 77): string[] {
  const score = (results: Loop["baseline"]): string =>
    results?.length ? `${results.filter(({ passed }) => passed).length}/${results.length}` : "-";
  const rows = [
    ["#", "said", "checks", "time", "tokens", "cost", "progress"],
    ...baseline?.length ? [["0", "", score(baseline), "", "", "", "before any work"]] : [],
    ...iterations.map(({ status, results, time, tokens, cost, progress }, i) => {
      const said = status === "none" ? "-" : status;
      return [
        String(i + 1),
        said,
        score(results),
        formatTime(time),
        formatTokens(tokens),
        formatCost(cost),
        progress || "no checkpoint",
      ];
    }),
  ];
  const widths = rows[0]!.map((_, column) => rows.reduce((widest, row) => Math.max(widest, row[column]!.length), 0));
  return rows.map((row) => {
    const start = row.slice(0, -1).map((cell, column) => `${cell.padEnd(widths[column]!)}  `).join("");
    return start + oneLine(row.at(-1)!, Math.max(20, width - start.length));
  });
}

export function reportIfDue(state: LoopState, { inTurn }: Situation): Step<LoopState> {
  const loop = findLoop(state, state.reportDue);
  if (inTurn || !loop?.outcome) return [state, []];
  return [{ ...state, reportDue: undefined }, [{ type: "print", text: closingReport(loop, loop.outcome) }]];
}

function closingReport(loop: Loop, { kind, reason, notes: remarks, proofs }: Outcome): string {
  const notes = [...proofs.flatMap(({ findings }) => findings.map(({ text }) => text)), ...remarks];
  const last = loop.iterations.findLast(({ results }) => results)?.results ?? loop.baseline ?? [];
  const hints = [
    ...kind === "paused" ? [`/loop-start ${loop.id} resumes it`] : [],
    ...loop.snapshot && loop.iterations.length > 0 ? ["/loop-rewind puts files back"] : [],
  ];
  return lines(
    `Loop ${loop.id} ${OUTCOME_NAMES[kind]}: ${oneLine(reason, 600)}`,
    ...notes.slice(0, 30).map((note) => `! ${oneLine(note, 300)}`),
    notes.length > 30 && `! and ${notes.length - 30} more`,
    ...last.map(checkLine),
    ...loop.iterations.length > 0 ? ["", ...historyTable(loop)] : [],
    hints.length > 0 && `\n${hints.join("; ")}.`,
  );
}
