/** Performs the effects on files, git and processes. What does the work is loaded when it is first needed. */
import type { Commands } from "./machine/commands.ts";
import type { Session } from "./session.ts";

const git = () => import("./machine/git.ts");
const files = () => import("./machine/files.ts");

export class Machine {
  /** The snapshot that the agent must not get ahead of. */
  recording: Promise<unknown> = Promise.resolve();
  private loaded: Promise<Commands> | undefined;
  private checks = new AbortController();

  constructor(private readonly session: Session) {
    const { performers } = session;
    const site = () => session.state.host;
    const record = async () => (await git()).recordTree(site());
    /** A loop waits for each of these, so it must hear of a failure. */
    const forLoop = (work: Promise<void>): Promise<void> =>
      work.catch((error) => session.dispatch({ type: "loop_stopped", reason: `it could not go on: ${error.message}` }));

    performers.list_tools = () => session.dispatch({ type: "status_asked", tools: session.pi.getActiveTools() });
    performers.classify = async ({ command }) =>
      session.dispatch({ type: "why_asked", command: (await this.commands()).classify(command) });
    performers.probe_jail = async ({ event }) => {
      const jail = await this.commands().then((commands) => commands.probe()).catch((
        error,
      ) => ({ kind: "none", why: String(error) } as const));
      session.dispatch({ type: "jail_probed", jail });
      session.dispatch(event);
    };

    performers.save_file = async ({ path, text, overwrite }) =>
      (await files()).saveFile(session, path, text, overwrite);
    performers.save_blueprint = async ({ path, content }) => (await files()).saveBlueprint(session, path, content);
    performers.load_blueprint = async ({ path, options }) => (await files()).loadBlueprint(session, path, options);

    performers.record_build = ({ revision }) =>
      this.recording = record().then((tree) => session.dispatch({ type: "build_recorded", revision, tree }));
    performers.compare_build = async ({ revision, snapshot }) => {
      const changes = await (await git()).changesSince(site(), snapshot).catch((error) => void session.fail(error));
      session.dispatch({ type: "build_compared", revision, changes });
    };

    performers.prepare_loop = ({ token, checks }) =>
      forLoop((async () => {
        const [tree, faults] = await Promise.all([record(), this.commands().then((commands) => commands.vet(checks))]);
        session.dispatch({ type: "loop_prepared", token, tree, faults });
      })());
    performers.vet_checks = async ({ checks, event }) => {
      const faults = await this.commands().then((commands) => commands.vet(checks)).catch((error) => [String(error)]);
      session.dispatch({ ...event, faults });
    };
    performers.run_checks = ({ token, checks, timeout }) => {
      const { signal } = this.checks = new AbortController();
      void forLoop((async () => {
        const [before, commands] = await Promise.all([git().then(({ readTree }) => readTree(site())), this.commands()]);
        for (const check of checks) {
          if (!signal.aborted) {
            session.dispatch({ type: "check_finished", token, result: await commands.run(check, timeout, signal) });
          }
        }
        if (!signal.aborted) session.dispatch({ type: "checks_finished", token, before, after: await record() });
      })());
    };
    performers.cancel_checks = () => this.checks.abort();
    performers.assess_weakening = async ({ token, from, to, commands }) => {
      const assessed = import("./machine/weakening.ts").then(({ assess }) => assess(site(), from, to, commands));
      session.dispatch({
        type: "weakening_assessed",
        token,
        findings: await assessed.catch((error) => void session.fail(error)),
      });
    };
    performers.record_iteration = ({ loop, n }) =>
      this.recording = record().then((tree) => session.dispatch({ type: "iteration_recorded", loop, n, tree }));

    performers.list_rewind = async ({ snapshot, label }) => {
      const { changes } = await (await import("./machine/rewind.ts")).planRewind(site(), snapshot);
      session.dispatch({ type: "rewind_listed", snapshot, label, changes });
    };
    performers.rewind = async ({ snapshot, label }) => {
      const { planRewind, applyRewind } = await import("./machine/rewind.ts");
      const { present, changes } = await planRewind(site(), snapshot);
      session.dispatch({ type: "rewind_prepared", undo: present, label });
      await applyRewind(site(), snapshot, changes);
      session.tell(`The files are back to ${label}. /loop-rewind undo reverses that.`);
    };
  }

  commands(): Promise<Commands> {
    return this.loaded ??= import("./machine/commands.ts").then(({ Commands }) => new Commands(this.session));
  }
}
