/** Shell commands, the agent's and a loop's checks alike: what they are, and how they are run under a verdict. */
import type { ToolCall, Verdict } from "../../../core/guard/rules.ts";
import { checkFault } from "../../../core/loop/check.ts";
import type { Check } from "../../../core/loop/loop.ts";
import type { Input } from "../../../core/protocol/input.ts";
import { confinementOf, pathspecsFor, withSecrets, withTracked } from "../../../core/calls.ts";
import { straysOf } from "../../../core/state.ts";
import { join, shortPath } from "../../../core/util/path.ts";
import { DISK, messageOf } from "../disk.ts";
import type { Driver } from "../driver.ts";
import type { Probed } from "../jail/probe.ts";
import { seenByGit } from "./git.ts";
import { classifyAt, missingProgram } from "./programs.ts";
import type { Snapshots } from "./snapshots.ts";

/** A command as it is to be run, and the way to learn afterwards what it did. */
export interface Enclosure {
  readonly command: string;
  close(): Promise<Pick<Extract<Input, { type: "tool_finished" }>, "jailed" | "watched">>;
}

export class Commands {
  private probed: Promise<Probed> | undefined;

  constructor(private readonly driver: Driver, private readonly snapshots: Snapshots) {}

  async describe(text: string): Promise<ToolCall> {
    const { state, setup } = this.driver;
    const call = withSecrets(state, { tool: "bash", text, command: classifyAt(setup, text) }, DISK);
    return withTracked(state, call, await seenByGit(setup, pathspecsFor(state, call, DISK)));
  }

  probe(): Promise<Probed> {
    return this.probed ??= import("./jail.ts").then(({ probe }) => probe(this.driver.setup))
      .catch((error): Probed => ({ jail: { kind: "none", why: messageOf(error) } }));
  }

  async close(): Promise<void> {
    (await this.probed)?.dispose?.();
  }

  async enclose(call: ToolCall, verdict: Extract<Verdict, { type: "jail" | "watch" }>): Promise<Enclosure> {
    const [site, command] = [this.driver.setup, call.text ?? ""];
    if (verdict.type === "watch") return this.watch(command);
    const [{ jailed, openJail }, { way }] = await Promise.all([import("./jail.ts"), this.probed!]);
    const { kind } = verdict;
    const jail = await openJail(site, way!, confinementOf(this.driver.state, call, verdict, DISK));
    return { command: jailed(command, jail), close: async () => ({ jailed: { discarded: await jail.close(), kind } }) };
  }

  /** What stands in the way of each check: the guard, or a program that is missing. */
  async vet(checks: readonly Check[]): Promise<string[]> {
    const faults = checks.map(async (check) => {
      const call = await this.describe(check.command);
      const verdict = await this.judge(check, call);
      if (verdict.type === "block") return [checkFault(check.command, verdict.reason)];
      return missingProgram(check, call.command!, this.driver.setup, (script) => this.wrap(script));
    });
    return (await Promise.all(faults)).flat();
  }

  /** Gives `run` a check's command as its verdict has it. Returns the reason if it is blocked. A trial needs no watch. */
  async guarded<T extends object>(
    check: Check,
    isTrial: boolean,
    run: (command: string) => Promise<T>,
  ): Promise<T | string> {
    const call = await this.describe(check.command);
    const verdict = await this.judge(check, call);
    if (verdict.type === "block") return verdict.reason;
    const kind = verdict.type === "jail" ? verdict.kind ?? "discard" : verdict.type;
    const isPlain = verdict.type === "allow" || (isTrial && (kind === "watch" || kind === "read"));
    if (isTrial && kind === "discard" && !(await this.probed!).nests) {
      return "this machine cannot put a jail inside a trial";
    }
    const enclosure = isPlain ? undefined : await this.enclose(call, verdict);
    try {
      return await run(this.wrap(enclosure?.command ?? check.command));
    } finally {
      const found = await enclosure?.close();
      if (found?.watched) {
        this.driver.send({ type: "tool_finished", id: "", call: { tool: "bash" }, failed: false, ...found });
      }
    }
  }

  private wrap(command: string): string {
    return this.driver.host.agent.wrapCommand?.(command) ?? command;
  }

  private async watch(command: string): Promise<Enclosure> {
    const { driver, snapshots } = this;
    const { snapshot, error } = await snapshots.take();
    if (!snapshot) throw new Error(`The command was not run, as it cannot be watched without a snapshot: ${error}`);
    return {
      command,
      async close() {
        const strays = straysOf(driver.state, await snapshots.changesSince(snapshot));
        const held = strays.filter(({ status }) => status !== "added").map(({ path }) =>
          shortPath(join(driver.setup.project[0], path), snapshots.store.top)
        );
        return { watched: { strays, restore: snapshots.store.restoreCommand(snapshot, held) } };
      },
    };
  }

  private async judge(check: Check, call: ToolCall): Promise<Verdict> {
    return (await this.driver.ask("verdict", (id) => ({ type: "tool_called", id, call, check }))).verdict;
  }
}
