/** A loop's rounds of checks, and what follows from them: the number, the proofs, the reviewer. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "../../../core/loop/aim.ts";
import { blockedResult } from "../../../core/loop/check.ts";
import { withUsersChanges } from "../../../core/loop/claims.ts";
import type { Check, CheckResult, Round } from "../../../core/loop/loop.ts";
import { type Reading, readingOf, valueIn } from "../../../core/loop/reading.ts";
import { withStanding } from "../../../core/proof/judge.ts";
import { type Proof, type Stretch, unproved } from "../../../core/proof/proof.ts";
import { REVIEW_TIMEOUT, REVIEWER, reviewPrompt } from "../../../core/proof/review.ts";
import { type CheckRun, fails } from "../../../core/proof/trials.ts";
import type { Effect } from "../../../core/protocol/effect.ts";
import type { Input } from "../../../core/protocol/input.ts";
import type { Driver } from "../driver.ts";
import { Bench } from "../proof/bench.ts";
import { runProcess, type TrialPlace } from "../proof/check_process.ts";
import { prove, type Work } from "../proof/prover.ts";
import { inProject, runCheck } from "../proof/run_check.ts";
import { pathsChanged, takeBack, usersPart, writtenByChecks } from "./authors.ts";
import type { Commands } from "./commands.ts";
import { faultOfReport } from "./files.ts";
import type { Snapshots } from "./snapshots.ts";

type EffectOf<Type> = Extract<Effect, { type: Type }>;

export class Rounds {
  private logs: string | undefined;
  /** The tests of a run's first round and of its latest. They can be far too many to store. */
  private first: { run: number; snapshot?: string; runs: CheckRun[] } | undefined;
  private latest: CheckRun[] = [];
  /** The files before and after each round. */
  private readonly rounds: Stretch[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly snapshots: Snapshots,
    private readonly commands: Commands,
  ) {}

  async vet(effect: EffectOf<"vet_checks">, signal: AbortSignal): Promise<Input> {
    const { vetting, checks, aim, unfinished, report } = effect;
    const reportFault = report && faultOfReport(this.driver, report);
    const faults = await this.commands.vet(aim ? [...checks, aim] : checks);
    const vetted = { type: "checks_vetted", vetting, faults, reportFault } as const;
    if (!aim || faults.length > 0 || reportFault) return vetted;
    await this.snapshots.taken;
    signal.throwIfAborted();
    const undone = unfinished && await takeBack(this.snapshots, unfinished);
    const reading = await this.measure(aim, effect, signal, effect.unit);
    return { ...vetted, undone, ...typeof reading === "string" ? { faults: [reading] } : reading };
  }

  async run(effect: EffectOf<"run_checks">, signal: AbortSignal): Promise<Input> {
    const { run, point, aim, unit = "", since } = effect;
    const before = await this.snapshots.take();
    const runs = await this.inProject(
      effect,
      signal,
      (result) => this.driver.send({ type: "check_finished", run, result }),
    );
    const reading = aim && !fails(runs) ? await this.measure(aim, effect, signal, unit) : undefined;
    const value = typeof reading === "object" ? reading.value : reading;
    signal.throwIfAborted();
    if (this.first?.run !== run) this.first = { run, snapshot: before.snapshot, runs };
    this.latest = runs;
    const after = await this.snapshots.mark(point);
    if (before.snapshot && after.snapshot) this.rounds.push({ from: before.snapshot, to: after.snapshot });
    const changed = since && after.snapshot
      ? await pathsChanged(this.snapshots, { from: since, to: after.snapshot })
      : undefined;
    return { type: "checks_finished", run, before, after, value, changed };
  }

  async checkBuild(effect: EffectOf<"check_build">, signal: AbortSignal): Promise<Input> {
    const { plan, from, unless, say, checks } = effect;
    const { snapshots, driver } = this;
    const before = await snapshots.take();
    if (checks.length > 0 && unless !== undefined && before.snapshot === unless) return { type: "build_checked", plan };
    const changes = from && before.snapshot
      ? await snapshots.changesSince(from, before.snapshot).catch((error) => void driver.fail(error))
      : undefined;
    const final = await this.inProject(effect, signal, () => {});
    const { snapshot: to } = checks.length > 0 ? await snapshots.take() : before;
    const proofs = checks.length === 0 || fails(final)
      ? []
      : from && to
      ? await this.proofsOf({ from, to, say, final }, this.bench(effect, signal))
      : unproved("there is no snapshot to compare the work with");
    return {
      type: "build_checked",
      plan,
      build: { changes, snapshot: to, results: final.map(({ result }) => result), proofs },
    };
  }

  async prove(effect: EffectOf<"prove">, signal: AbortSignal): Promise<Input> {
    const { run, from, to, say, aim, standing } = effect;
    const { first, snapshots } = this;
    const noWork = [...say.noWork ?? [], ...await writtenByChecks(snapshots, effect, this.rounds)];
    const [work, bench] = [{ from, to, say: { ...say, noWork }, aim, final: this.latest }, this.bench(effect, signal)];
    const baseline = first?.run === run && first.snapshot === from ? first.runs : undefined;
    const proofs = await this.proofsOf({ ...work, baseline }, bench);
    // Work that was only unproved cannot be proved once its snapshot is pruned, and must not hold up every later loop.
    if (!standing || (standing.files.length === 0 && !await snapshots.store.has(standing.snapshot))) {
      return { type: "proofs_finished", run, proofs };
    }
    const files = [...standing.files];
    for (const stretch of standing.unproved) files.push(...await pathsChanged(snapshots, stretch).catch(() => []));
    const mayChange = [...say.mayChange ?? [], ...standing.mayChange];
    const earlier = await this.proofsOf(
      { ...work, from: standing.snapshot, say: { ...say, mayChange, keepGreen: true } },
      bench,
    );
    return { type: "proofs_finished", run, proofs: withStanding(proofs, earlier, { ...standing, files }) };
  }

  async review({ run, from, to, brief, model }: EffectOf<"review">, signal: AbortSignal): Promise<Input> {
    const { agent } = this.driver.host;
    const prompt = reviewPrompt(brief, await this.snapshots.store.diff(from, to));
    if (prompt === undefined) throw new Error("the diff is too large to be read whole");
    if (!agent.complete) throw new Error("this host cannot ask a second model");
    const { text, tokens, cost } = await agent.complete(
      { system: REVIEWER, prompt, model },
      AbortSignal.any([signal, AbortSignal.timeout(REVIEW_TIMEOUT)]),
    );
    this.driver.send({ type: "usage_reported", tokens, cost });
    return { type: "review_finished", run, answer: text };
  }

  close(): void {
    if (this.logs) rmSync(this.logs, { recursive: true, force: true });
  }

  private async proofsOf(work: Omit<Work, "testPaths">, bench: Bench): Promise<Proof[]> {
    const { snapshots, driver } = this;
    const { paths = [], from = work.from } =
      await usersPart(snapshots, work, driver.state.modes.config.test_paths).catch((error) =>
        void driver.fail(error)
      ) ?? {};
    return prove(snapshots.store, {
      ...work,
      from,
      baseline: from === work.from ? work.baseline : undefined,
      say: withUsersChanges(work.say, paths),
      testPaths: driver.state.modes.config.test_paths,
    }, bench);
  }

  private async inProject(
    { checks, timeout, repeat }: Round,
    signal: AbortSignal,
    each: (result: CheckResult) => void,
  ): Promise<CheckRun[]> {
    const runs: CheckRun[] = [];
    for (const [i, check] of checks.entries()) {
      signal.throwIfAborted();
      const log = join(this.logs ??= mkdtempSync(join(tmpdir(), "gearbox-")), `check${i + 1}.log`);
      const ran = await this.commands.guarded(
        check,
        false,
        (command) => runCheck(check.command, command, this.here, { timeout, repeat, signal, log }),
      );
      runs.push(typeof ran === "string" ? { result: blockedResult(check.command, ran) } : ran);
      each(runs[i]!.result);
    }
    return runs;
  }

  private bench({ checks, timeout, repeat }: Round, signal: AbortSignal): Bench {
    const { commands } = this;
    return new Bench(this.driver.setup, this.snapshots.store, () => commands.probe(), async (place) => {
      const runs = [];
      for (const check of checks) {
        const ran = await commands.guarded(
          check,
          true,
          (command) => runCheck(check.command, command, place, { timeout, repeat, signal }),
        );
        if (typeof ran === "string") throw new Error(ran);
        runs.push(ran);
      }
      return runs;
    }, signal);
  }

  private get here(): TrialPlace {
    return inProject(this.driver.setup.cwd);
  }

  private async measure(
    aim: Check,
    { timeout, repeat }: Omit<Round, "checks">,
    signal: AbortSignal,
    wanted?: string,
  ): Promise<Reading | string> {
    const readings: Reading[] = [];
    while (readings.length < repeat) {
      const exit = await this.commands.guarded(
        aim,
        false,
        (command) => runProcess(command, { ...this.here, timeout, signal }),
      );
      const reading = typeof exit === "string" ? exit : readingOf(aim.command, exit);
      if (typeof reading === "string") return reading;
      readings.push(reading);
    }
    const { line, unit: printed } = readings[0]!;
    const unit = wanted ?? printed;
    return { value: median(readings.map((each) => valueIn(each, unit))), unit, line };
  }
}
