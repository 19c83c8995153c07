/** Performs the effects on files, git and processes. This folder is loaded when it is first needed, and so are its parsers. */
import type { Jail } from "../../../core/guard/rules.ts";
import { unproved } from "../../../core/proof/proof.ts";
import type { WorkspaceEffect } from "../../../core/protocol/effect.ts";
import type { Input } from "../../../core/protocol/input.ts";
import { messageOf } from "../disk.ts";
import type { Driver } from "../driver.ts";
import { storeGrant } from "../grant_file.ts";
import { dataFolderOf } from "../setup.ts";
import { type Performers, performWith } from "../table.ts";
import type { Commands } from "./commands.ts";
import type { PlanEffect } from "./plans.ts";
import { applyRewind, listRewind, revert } from "./rewind.ts";
import type { Rounds } from "./rounds.ts";
import { secure } from "./secure.ts";
import { Snapshots } from "./snapshots.ts";

/** The workspace's effects, but for those that every session has and that need nothing loaded. */
export type LazyEffect = Exclude<WorkspaceEffect, { type: "read_config" | "find_subagents" | "copy_agents" }>;

export class Workspace {
  readonly snapshots: Snapshots;
  /** Resolves when the plans and records that were asked for so far are read. They are read in order. */
  reading: Promise<unknown> = Promise.resolve();
  private readonly table: Performers<LazyEffect>;
  private loaded: Promise<Commands> | undefined;
  private rounds: Promise<Rounds> | undefined;
  private underway: Promise<void> = Promise.resolve();
  private checks = new AbortController();

  constructor(private readonly driver: Driver) {
    const snapshots = this.snapshots = new Snapshots(driver);
    const files = (): Promise<typeof import("./files.ts")> => import("./files.ts");
    const told = (error: unknown): undefined => void driver.fail(error);
    const jail = async (): Promise<Jail> => (await (await this.commands()).probe()).jail;
    // A loop's report comes before its plan's.
    let reports: Promise<unknown> = Promise.resolve();
    const inOrder = (gather: () => Promise<void>): Promise<unknown> => reports = reports.then(gather).catch(told);
    const inTurn = (read: () => Promise<unknown>): Promise<unknown> =>
      this.reading = this.reading.then(read).catch(told);
    const withPlans = (effect: PlanEffect): Promise<unknown> =>
      inTurn(async () => performWith((await import("./plans.ts")).planPerformers(driver), effect));
    this.table = {
      probe_jail: async () => driver.send({ type: "jail_probed", jail: await jail() }),
      secure_files: async ({ id, paths, point }) =>
        driver.send({
          type: "files_secured",
          id,
          secured: await secure(snapshots, driver.setup, paths, point).catch((error) => ({ error: messageOf(error) })),
        }),
      keep_grant: ({ grant, kept }) => storeGrant(dataFolderOf(driver.host), driver.setup.project[0], grant, kept),
      gather_status: async () =>
        driver.send({
          type: "status_gathered",
          jail: await jail(),
          tools: driver.host.agent.tools(),
          snapshots: { folder: snapshots.folder, bytes: await snapshots.store.size() },
        }),
      classify: async ({ command: text }) => {
        const { command, searched, tracked } = await (await this.commands()).describe(text);
        driver.send({ type: "command_classified", command: command!, searched, tracked, jail: await jail() });
      },

      save_file: async ({ path, text, overwrite, of }) =>
        (await files()).saveFile(driver, { path, text, overwrite, of }),
      read_plan: withPlans,
      load_plan: withPlans,
      save_plan: withPlans,
      tick_file: withPlans,
      read_plan_file: withPlans,
      describe_plan: withPlans,
      find_records: () =>
        inTurn(async () =>
          driver.send({ type: "records_found", records: (await import("./records.ts")).recordList(driver) })
        ),
      remember_documents: ({ paths }) =>
        inTurn(async () => (await import("./records.ts")).rememberDocuments(driver, paths)),
      save_blueprint: async ({ path, content }) => (await files()).saveBlueprint(driver, path, content),
      load_blueprint: async ({ path, options }) => (await files()).loadBlueprint(driver, path, options),

      // Tools and checks wait for a snapshot, but the user and the model's requests do not.
      take_snapshot: ({ occasion, point }) =>
        void snapshots.mark(point).catch((error) => ({ error: messageOf(error) })).then((tree) =>
          driver.send({ type: "snapshot_taken", occasion, tree })
        ),
      hand_over: ({ to }) => void snapshots.handOver(to).catch(told),
      cancel_snapshots: () => snapshots.cancel(),
      vet_plan: async ({ checks }) =>
        driver.send({
          type: "plan_vetted",
          faults: await this.commands().then((commands) => commands.vet(checks)).catch((error) => [messageOf(error)]),
        }),
      check_build: (effect) =>
        inOrder(async () => {
          const { plan } = effect;
          this.inRound(
            (rounds, signal) => rounds.checkBuild(effect, signal),
            (error) => (told(error), { type: "build_checked", plan }),
          );
          if (effect.checks.length === 0) await this.underway;
        }),
      gather_report: ({ loop, from }) =>
        inOrder(async () => {
          const { snapshot } = from ? await snapshots.take() : await snapshots.taken;
          const files = from && snapshot ? await snapshots.store.lineCounts(from, snapshot).catch(told) : undefined;
          driver.send({ type: "report_gathered", loop, files });
        }),
      read_diff: async ({ from, to, paths, purpose }) =>
        driver.send({ type: "diff_read", purpose, diff: await (await snapshots.ready()).diff(from, to, paths) }),

      vet_checks: (effect) =>
        this.inRound(
          (rounds, signal) => rounds.vet(effect, signal),
          (error) => ({ type: "checks_vetted", vetting: effect.vetting, faults: [error] }),
        ),
      run_checks: (effect) =>
        this.inRound(
          (rounds, signal) => rounds.run(effect, signal),
          (error) => ({ type: "checks_failed", run: effect.run, error }),
        ),
      prove: (effect) =>
        this.inRound(
          (rounds, signal) => rounds.prove(effect, signal),
          (error) => ({ type: "proofs_finished", run: effect.run, proofs: unproved(error) }),
        ),
      review: (effect) =>
        this.inRound(
          (rounds, signal) => rounds.review(effect, signal),
          (error) => ({ type: "review_finished", run: effect.run, error }),
        ),
      cancel_checks: () => {
        this.checks.abort();
        this.checks = new AbortController();
      },
      revert: async ({ run, to }) =>
        driver.send({
          type: "reverted",
          run,
          tree: await revert(snapshots, to).catch((error) => ({ error: messageOf(error) })),
        }),

      read_timeline: async ({ target }) => {
        await snapshots.taken;
        driver.send({ type: "timeline_read", target, marks: snapshots.marks() });
      },
      list_rewind: async ({ to, spans }) =>
        driver.send({ type: "rewind_listed", to, listing: await listRewind(snapshots, to, spans) }),
      rewind: async ({ to, listing }) => driver.send(await applyRewind(snapshots, to, listing)),
    };
  }

  commands(): Promise<Commands> {
    return this.loaded ??= import("./commands.ts").then(({ Commands }) => new Commands(this.driver, this.snapshots));
  }

  perform(effect: LazyEffect): void | Promise<unknown> {
    return performWith(this.table, effect);
  }

  async close(): Promise<void> {
    this.checks.abort();
    await this.underway;
    await Promise.all([
      this.snapshots.close(),
      this.rounds?.then((rounds) => rounds.close()),
      this.loaded?.then((commands) => commands.close()),
    ]);
  }

  /** Nothing waits for this work but the loop, which must hear of a failure. */
  private inRound(
    work: (rounds: Rounds, signal: AbortSignal) => Promise<Input>,
    failed: (error: string) => Input,
  ): void {
    const { signal } = this.checks;
    this.rounds ??= Promise.all([import("./rounds.ts"), this.commands()]).then(([{ Rounds }, commands]) =>
      new Rounds(this.driver, this.snapshots, commands)
    );
    const done = this.rounds.then((rounds) => work(rounds, signal)).catch((error) => failed(messageOf(error)));
    // A vetting is owed its answer even so, as a call of the agent's may wait for it.
    const sent = done.then((input) => (!signal.aborted || input.type === "checks_vetted") && this.driver.send(input));
    this.underway = Promise.all([this.underway, sent]).then(() => {});
  }
}
