/** Performs the effects on files, git and processes. This folder is loaded when it is first needed, and so are its parsers. */
import type { MachineEffect } from "../../core/effect.ts";
import type { Site } from "../../core/guard/rules.ts";
import type { Check } from "../../core/loop/loop.ts";
import type { Session } from "../session.ts";
import { copyAgents, missingAgents, provider } from "../subagents.ts";
import type { Commands } from "./commands.ts";
import { changesSince, readTree, recordTree } from "./git.ts";
import { applyRewind, planRewind } from "./rewind.ts";

type Files = typeof import("./files.ts");

export class Machine {
  /** The snapshot that the agent must not get ahead of. */
  recording: Promise<unknown> = Promise.resolve();
  private loaded: Promise<Commands> | undefined;
  private checks = new AbortController();

  constructor(private readonly session: Session) {}

  private get site(): Site {
    return this.session.state.host;
  }

  commands(): Promise<Commands> {
    return this.loaded ??= import("./commands.ts").then(({ Commands }) => new Commands(this.session));
  }

  async perform(effect: Exclude<MachineEffect, { type: "read_config" }>): Promise<void> {
    const { session, site } = this;
    const files = (): Promise<Files> => import("./files.ts");
    const told = (error: unknown): undefined => void session.fail(error);
    switch (effect.type) {
      case "list_tools":
        return session.dispatch({ type: "status_asked", tools: session.pi.getActiveTools() });
      case "classify":
        return session.dispatch({ type: "why_asked", command: (await this.commands()).classify(effect.command) });
      case "probe_jail": {
        const jail = await this.commands().then((commands) => commands.probe()).catch((
          error,
        ) => ({ kind: "none", why: String(error) } as const));
        session.dispatch({ type: "jail_probed", jail });
        return session.dispatch(effect.event);
      }
      case "find_subagents":
        return session.dispatch({
          type: "subagents_found",
          provider: provider(session),
          missing: missingAgents(session),
          named: effect.named,
        });
      case "copy_agents":
        return copyAgents(session, effect.names);

      case "save_file":
        return (await files()).saveFile(session, effect.path, effect.text, effect.overwrite);
      case "save_blueprint":
        return (await files()).saveBlueprint(session, effect.path, effect.content);
      case "load_blueprint":
        return (await files()).loadBlueprint(session, effect.path, effect.options);

      case "record_build":
        return session.dispatch({
          type: "build_recorded",
          revision: effect.revision,
          tree: await (this.recording = recordTree(site)),
        });
      case "compare_build":
        return session.dispatch({
          type: "build_compared",
          revision: effect.revision,
          changes: await changesSince(site, effect.snapshot).catch(told),
        });

      case "prepare_loop": {
        const [tree, faults] = await Promise.all([recordTree(site), this.vet(effect.checks)]);
        return session.dispatch({ type: "loop_prepared", token: effect.token, tree, faults });
      }
      case "vet_checks":
        return session.dispatch({ ...effect.event, faults: await this.vet(effect.checks) });
      case "run_checks":
        // Nothing waits for the checks but the loop, which must hear of a failure.
        return void this.runChecks(effect).catch((error) =>
          session.dispatch({ type: "loop_stopped", reason: `its checks could not be run: ${error.message}` })
        );
      case "cancel_checks":
        return this.checks.abort();
      case "assess_weakening": {
        const findings = await import("./weakening.ts").then(({ assess }) =>
          assess(site, effect.from, effect.to, effect.commands)
        ).catch(told);
        return session.dispatch({ type: "weakening_assessed", token: effect.token, findings });
      }
      case "record_iteration":
        return session.dispatch({
          type: "iteration_recorded",
          loop: effect.loop,
          n: effect.n,
          tree: await (this.recording = recordTree(site)),
        });

      case "list_rewind":
        return session.dispatch({
          ...effect,
          type: "rewind_listed",
          changes: (await planRewind(site, effect.snapshot)).changes,
        });
      case "rewind": {
        const { present, changes } = await planRewind(site, effect.snapshot);
        session.dispatch({ type: "rewind_prepared", undo: present, to: effect.snapshot, label: effect.label });
        await applyRewind(site, effect.snapshot, changes);
        return session.tell(`The files are back to ${effect.label}. /loop-rewind undo reverses that.`);
      }
    }
  }

  private vet(checks: readonly Check[]): Promise<string[]> {
    return this.commands().then((commands) => commands.vet(checks)).catch((error) => [String(error)]);
  }

  private async runChecks({ token, checks, timeout }: Extract<MachineEffect, { type: "run_checks" }>): Promise<void> {
    const { session, site } = this;
    const { signal } = this.checks = new AbortController();
    const [before, commands] = await Promise.all([readTree(site), this.commands()]);
    for (const check of checks) {
      if (!signal.aborted) {
        session.dispatch({ type: "check_finished", token, result: await commands.run(check, timeout, signal) });
      }
    }
    if (!signal.aborted) session.dispatch({ type: "checks_finished", token, before, after: await recordTree(site) });
  }
}
