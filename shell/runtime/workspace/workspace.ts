/** Performs the effects on files, git and processes. This folder is loaded when it is first needed, and so are its parsers. */
import type { Jail } from "../../../core/guard/rules.ts";
import type { WorkspaceEffect } from "../../../core/protocol/effect.ts";
import { messageOf } from "../disk.ts";
import type { Driver } from "../driver.ts";
import { type Performers, performWith } from "../table.ts";
import type { Commands } from "./commands.ts";
import { applyRewind, listRewind } from "./rewind.ts";
import { Snapshots } from "./snapshots.ts";

/** The workspace's effects, but for those that every session has and that need nothing loaded. */
export type LazyEffect = Exclude<WorkspaceEffect, { type: "read_config" | "find_subagents" | "copy_agents" }>;

export class Workspace {
  readonly snapshots: Snapshots;
  private readonly table: Performers<LazyEffect>;
  private loaded: Promise<Commands> | undefined;
  private checks = new AbortController();

  constructor(private readonly driver: Driver) {
    const snapshots = this.snapshots = new Snapshots(driver);
    const files = (): Promise<typeof import("./files.ts")> => import("./files.ts");
    const told = (error: unknown): undefined => void driver.fail(error);
    const jail = async (): Promise<Jail> => (await this.commands()).probe();
    this.table = {
      probe_jail: async () => driver.send({ type: "jail_probed", jail: await jail() }),
      gather_status: async () =>
        driver.send({
          type: "status_gathered",
          jail: await jail(),
          tools: driver.host.agent.tools(),
          snapshots: { folder: snapshots.folder, bytes: await snapshots.store.size() },
        }),
      classify: async ({ command }) =>
        driver.send({
          type: "command_classified",
          command: (await this.commands()).classify(command),
          jail: await jail(),
        }),

      save_file: async ({ path, text, overwrite }) => (await files()).saveFile(driver, path, text, overwrite),
      save_blueprint: async ({ path, content }) => (await files()).saveBlueprint(driver, path, content),
      load_blueprint: async ({ path, options }) => (await files()).loadBlueprint(driver, path, options),

      // Tools and checks wait for a snapshot, but the user and the model's requests do not.
      take_snapshot: ({ occasion, point }) =>
        void snapshots.mark(point).catch((error) => ({ error: messageOf(error) })).then((tree) =>
          driver.send({ type: "snapshot_taken", occasion, tree })
        ),
      hand_over: ({ to }) => void snapshots.handOver(to).catch(told),
      cancel_snapshots: () => snapshots.cancel(),
      compare_build: async ({ plan, snapshot }) =>
        driver.send({
          type: "build_compared",
          plan,
          changes: snapshot ? await snapshots.changesSince(snapshot).catch(told) : undefined,
        }),

      vet_checks: async ({ vetting, checks }) => {
        const faults = await this.commands().then((commands) => commands.vet(checks)).catch((
          error,
        ) => [messageOf(error)]);
        driver.send({ type: "checks_vetted", vetting, faults });
      },
      // Nothing waits for the checks but the loop, which must hear of a failure.
      run_checks: (effect) =>
        void this.runChecks(effect).catch((error) =>
          driver.send({ type: "checks_failed", run: effect.run, error: messageOf(error) })
        ),
      cancel_checks: () => this.checks.abort(),
      prove: async ({ run, from, to, commands }) => {
        const found = await import("./weakening.ts").then(({ assess }) =>
          assess(snapshots.store, driver.setup.cwd, from, to, commands)
        )
          .catch(told);
        const findings = found?.map((text) => ({ text })) ?? [];
        const verdict = !found ? "unknown" : findings.length > 0 ? "fail" : "pass";
        const summary = {
          unknown: "the tests could not be compared",
          fail: "the checks pass, but they were weakened",
          pass: "no test was weakened",
        }[verdict];
        driver.send({ type: "proofs_finished", run, proofs: [{ name: "tests", verdict, summary, findings }] });
      },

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

  close(): Promise<void> {
    return this.snapshots.close();
  }

  private async runChecks({ run, checks, timeout, point }: Extract<LazyEffect, { type: "run_checks" }>): Promise<void> {
    const { driver, snapshots } = this;
    const { signal } = this.checks = new AbortController();
    const [before, commands] = await Promise.all([snapshots.take(), this.commands()]);
    for (const check of checks) {
      if (!signal.aborted) {
        driver.send({ type: "check_finished", run, result: await commands.run(check, timeout, signal) });
      }
    }
    if (!signal.aborted) driver.send({ type: "checks_finished", run, before, after: await snapshots.mark(point) });
  }
}
