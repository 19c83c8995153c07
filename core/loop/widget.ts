/** What the user sees of a loop while it runs. */
import { checkLine } from "../proof/wording.ts";
import { formatCost, formatTime, formatTokens } from "../util/format.ts";
import { counted, lines, listed, oneLine } from "../util/text.ts";
import { maxOf } from "./limits.ts";
import { checksOf } from "./loop.ts";
import { DEFAULT_CHECK_TIMEOUT, type LoopOptions } from "./options.ts";
import { activeOf, type Phase, type RunIn, usageOf } from "./run.ts";
import { checksOfRun, loopOf, type LoopState } from "./state.ts";

const PHASE_NAMES: Readonly<Record<Phase, string>> = {
  waiting: "waiting for the agent",
  preparing: "preparing",
  designing: "designing",
  due: "starting",
  retrying: "waiting for the provider",
  measuring: "first checks",
  working: "working",
  checking: "checking",
  proving: "proving",
  reviewing: "with the reviewer",
  closing: "stopping",
  reverting: "going back to the best",
};

export function echo(objective: string, verification: readonly string[], options: LoopOptions): string {
  const { time, tokens, cost, fresh, checkTimeout = DEFAULT_CHECK_TIMEOUT, mayChange, keepGreen, repeat, review, aim } =
    options;
  const limits = [
    counted(maxOf(options), "iteration"),
    time && formatTime(time),
    tokens && `${formatTokens(tokens)} tokens`,
    cost && formatCost(cost),
    `${formatTime(checkTimeout)} for each check`,
    fresh && "a fresh context each time",
  ];
  const say = [
    mayChange && `${listed(mayChange)} may change`,
    keepGreen && "the checks need only stay green",
    repeat && `they must pass ${repeat} times in a row`,
    review && "a reviewer reads the result",
  ].filter(Boolean);
  return lines(
    `Objective: ${oneLine(objective, 400)}`,
    `Limits: ${limits.filter(Boolean).join(", ")}`,
    ...checksOf(verification, options).map(({ command }) => `Check: ${command}`),
    aim && `To ${aim.direction}: ${aim.command}`,
    say.length > 0 && `Proofs: ${say.join("; ")}`,
  );
}

export function waitingLine({ until, error }: RunIn<"retrying">, now: number): string {
  return `Trying again in ${formatTime(Math.max(1000, until - now))}: ${oneLine(error, 200)}`;
}

/** The host cuts each line to its width. `planShown` is the plan whose widget already has the goal. */
export function loopWidget(state: LoopState, now: number, planShown?: number): string[] {
  const run = activeOf(state.run);
  if (!run) return [];
  const { options } = run;
  const used = usageOf(run, now);
  const against = (format: (value: number) => string, value: number, limit: number | undefined): string =>
    format(value) + (limit === undefined ? "" : `/${format(limit)}`);
  const phase = PHASE_NAMES[state.run!.phase];
  const foot = [
    ...state.run?.phase === "retrying" ? [`  ${waitingLine(state.run, now)}`] : [],
    `  ${against(formatTime, used.time, options.time)} · ${
      against(formatTokens, used.tokens, options.tokens)
    } tokens · ` +
    `${against(formatCost, used.cost, options.cost)} · Esc or /loop-stop pauses`,
  ];
  if (!("loop" in run)) return [`Loop · ${phase}`, ...foot];

  const loop = loopOf(state, run);
  const starting = run.phase === "due" || run.phase === "measuring";
  const n = loop.iterations.length + Number(starting || run.phase === "working");
  const last = n - run.iterations - Number(starting) + maxOf(options);
  const results = "results" in run ? run.results : run.evidence ?? [];
  const checks = checksOfRun(state, run).map(({ command }, i) => {
    const [result, short] = [results[i], oneLine(command, 52)];
    return `  ${
      result
        ? checkLine({ ...result, command: short })
        : `${"results" in run && i === results.length ? "▸" : "·"} ${short}`
    }`;
  });
  const objective = planShown !== undefined && loop.plan === planShown
    ? ""
    : ` · ${oneLine(loop.blueprint.objective, 200)}`;
  return [
    `Loop ${loop.id} · iteration ${n}/${last} · ${phase}${objective}`,
    ...checks.length > 6 ? [...checks.slice(0, 5), `  and ${checks.length - 5} more checks`] : checks,
    ...run.best ? [`  best so far: ${run.best.value}, from ${run.first}`] : [],
    ...foot,
  ];
}
