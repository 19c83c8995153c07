/** Performs every effect: through the host's ports, or in the workspace, which is loaded when it is first needed. */
import process from "node:process";
import { CEILING_VARIABLE, writeCeilings } from "../../core/modes/inheritance.ts";
import type { Effect, Question, Reply, View } from "../../core/protocol/effect.ts";
import { writeEntry } from "../../core/protocol/entry.ts";
import { isAtRest, planFileToRead } from "../../core/state.ts";
import { oneLine, printable } from "../../core/util/text.ts";
import { ChildUsage } from "./child_usage.ts";
import { ConfigFiles } from "./config_files.ts";
import { attempt, messageOf } from "./disk.ts";
import { Driver } from "./driver.ts";
import type { Host } from "./ports.ts";
import { type Performers, performWith } from "./table.ts";
import type { LazyEffect, Workspace } from "./workspace/workspace.ts";

const TICK = 250;

function shownSafely(question: Question): Question {
  const title = printable(question.title);
  switch (question.type) {
    case "choose":
      return { ...question, title, choices: question.choices.map(printable) };
    case "confirm":
      return { ...question, title, message: printable(question.message) };
    case "ask_text":
      return { ...question, title, draft: question.draft && printable(question.draft) };
  }
}

export class Performer {
  readonly driver: Driver;
  readonly config: ConfigFiles;
  readonly children: ChildUsage = new ChildUsage();
  private readonly table: Performers<Effect>;
  private loaded: Promise<Workspace> | undefined;
  private switched: Promise<unknown> = Promise.resolve();
  private aborts = 0;
  private deferred: unknown[] | undefined;
  private dialog: AbortController | undefined;
  private clock: ReturnType<typeof setInterval> | undefined;

  constructor(host: Host) {
    const driver = this.driver = new Driver(host, (effect) => performWith(this.table, effect));
    const { agent, ui, store } = host;
    this.config = new ConfigFiles(host);
    const reply = (effect: Reply): void => driver.settle(effect.id, effect);
    // Effects reach the workspace in their order, as they all wait for the same promise.
    const inWorkspace = (effect: LazyEffect): Promise<unknown> =>
      this.workspace().then((workspace) => workspace.perform(effect));

    this.table = {
      pass_input: reply,
      pass_request: reply,
      use_context: reply,
      verdict: reply,
      annotate_result: reply,
      tool_answer: reply,
      mistake({ text, input }) {
        if (input !== undefined) driver.settle(input, new Error(text));
        driver.tell(`The host made a mistake. ${text}`, "error");
      },

      store: ({ entry }) => void (this.deferred?.push(writeEntry(entry)) ?? store.append(writeEntry(entry))),
      defer_storing: () => void (this.deferred ??= []),
      prompt: ({ text }) => this.prompt(text),
      abort: () => (this.aborts++, agent.abort()),
      use_model: ({ model }) =>
        this.switched = this.switched.then(() => agent.useModel?.(model)).catch((error) => driver.fail(error)),
      hand_down: ({ ceilings }) => void (process.env[CEILING_VARIABLE] = writeCeilings(process.pid, ceilings)),
      announce: ({ summary }) => ui.announce?.(summary),
      exit_code: ({ code }) => ui.setExitCode?.(code),

      show: ({ view }) => this.show(view),
      notify: ({ text, level }) => driver.tell(text, level),
      print: ({ text, format }) => ui.print(printable(text), format),
      alert: ({ text }) => ui.alert?.(oneLine(printable(text), 200)),
      set_editor: ({ text }) => ui.setEditor ? ui.setEditor(printable(text)) : ui.print(printable(text)),
      open_dialog: ({ dialog, question }) => void this.openDialog(dialog, question),
      close_dialog: () => this.dialog?.abort(),

      read_config: async ({ asked }) => {
        const read = await this.config.read(driver.setup, asked ? "always" : "if changed", driver.state.modes.config);
        if (read) driver.send({ type: "config_read", read, asked });
      },
      keep_config: ({ sources, running }) => this.config.keep(driver.setup, sources, running),
      accept_config: ({ sources }) => this.config.accept(sources),
      find_subagents: ({ named }) =>
        driver.send({ type: "subagents_found", missing: [], ...agent.findSubagents?.(), named }),
      copy_agents: ({ names }) => driver.tell(`Copied ${names.join(", ")} to ${agent.copyAgents?.(names)}.`),

      probe_jail: inWorkspace,
      secure_files: inWorkspace,
      keep_grant: inWorkspace,
      gather_status: inWorkspace,
      classify: inWorkspace,
      save_file: inWorkspace,
      save_blueprint: inWorkspace,
      load_blueprint: inWorkspace,
      take_snapshot: inWorkspace,
      hand_over: inWorkspace,
      cancel_snapshots: (effect) => this.loaded && inWorkspace(effect),
      read_timeline: inWorkspace,
      read_plan: inWorkspace,
      load_plan: inWorkspace,
      save_plan: inWorkspace,
      tick_file: inWorkspace,
      read_plan_file: inWorkspace,
      describe_plan: inWorkspace,
      find_records: inWorkspace,
      remember_documents: inWorkspace,
      vet_plan: inWorkspace,
      check_build: inWorkspace,
      vet_checks: inWorkspace,
      run_checks: inWorkspace,
      cancel_checks: inWorkspace,
      prove: inWorkspace,
      review: inWorkspace,
      revert: inWorkspace,
      gather_report: inWorkspace,
      read_diff: inWorkspace,
      list_rewind: inWorkspace,
      rewind: inWorkspace,
    };
  }

  workspace(): Promise<Workspace> {
    return this.loaded ??= import("./workspace/workspace.ts").then(({ Workspace }) => new Workspace(this.driver));
  }

  /** Resolves when no snapshot is being taken that the agent could get ahead of. */
  async snapshotsTaken(): Promise<void> {
    // The rest of the step that is under way may yet ask for one.
    await Promise.resolve();
    await this.loaded?.then(({ snapshots }) => snapshots.taken);
  }

  /** Resolves when the plans and records that the core has asked for are read. */
  async plansRead(): Promise<void> {
    await this.loaded?.then(({ reading }) => reading);
  }

  /** Lets the core see what the user has done to the plan's file while the agent rested. */
  async readPlanFile(): Promise<void> {
    const effect = planFileToRead(this.driver.state);
    if (effect) await performWith(this.table, effect);
  }

  /** Writes out the entries that were deferred. */
  flush(): void {
    for (const data of this.deferred ?? []) this.driver.host.store.append(data);
    this.deferred = undefined;
  }

  async close(): Promise<void> {
    clearInterval(this.clock);
    this.children.follow(false);
    await (await this.loaded)?.close().catch((error) => this.driver.fail(error));
    await this.driver.idle();
    const { state, setup } = this.driver;
    // A turn that is cut short by quitting never ends. If this fails, its record stays, which is safe.
    if (!isAtRest(state)) attempt(() => this.config.keep(setup, state.modes.config.sources ?? [], false));
    this.driver.closed = true;
  }

  private async prompt(text: string): Promise<void> {
    const { aborts, driver } = this;
    await this.switched;
    if (driver.closed) return;
    try {
      if (aborts === this.aborts) await driver.host.agent.prompt(text);
      else driver.send({ type: "turn_ended", how: "aborted" });
    } catch (error) {
      driver.send({ type: "turn_ended", how: "failed", error: messageOf(error) });
    }
  }

  /** Tells the core what child processes have used since it last heard. */
  countChildren(): void {
    const used = this.children.read();
    if (used) this.driver.send({ type: "usage_reported", ...used });
  }

  private tick(): void {
    this.countChildren();
    this.driver.send({ type: "clock_ticked" });
  }

  private show(view: View): void {
    if (view.busy) this.clock ??= setInterval(() => this.tick(), TICK);
    else this.clock = void clearInterval(this.clock);
    this.children.follow(view.busy);
    const { status, label, plan, loop } = view;
    const safe = {
      status: printable(status),
      label: printable(label),
      plan: plan.map(printable),
      loop: loop.map(printable),
    };
    this.driver.host.ui.show?.({ ...view, ...safe });
  }

  /** A dialog that fails to open counts as dismissed, which allows nothing. */
  private async openDialog(dialog: number, question: Question): Promise<void> {
    const { signal } = this.dialog = new AbortController();
    let answer;
    try {
      answer = await this.driver.host.ui.ask?.(shownSafely(question), signal);
    } catch (error) {
      this.driver.fail(error);
    }
    this.driver.send({ type: "dialog_answered", dialog, answer });
  }
}
