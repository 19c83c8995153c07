/** Shell commands, the agent's and a loop's checks alike: what they are, and how they are run under a verdict. */
import { classifyCommand } from "../../../core/bash/classify.ts";
import type { Classification } from "../../../core/bash/command.ts";
import type { Jail, ToolCall, Verdict } from "../../../core/guard/rules.ts";
import { blockedResult, checkFault, checkResult, programsNeeded } from "../../../core/loop/check.ts";
import type { Check, CheckResult } from "../../../core/loop/loop.ts";
import type { Input } from "../../../core/protocol/input.ts";
import { straysOf } from "../../../core/state.ts";
import { join, shortPath } from "../../../core/util/path.ts";
import { DISK, messageOf } from "../disk.ts";
import type { Driver } from "../driver.ts";
import type { Probed } from "./jail.ts";
import { execute } from "./process.ts";
import type { Snapshots } from "./snapshots.ts";

/** A command as it is to be run, and the way to learn afterwards what it did. */
export interface Enclosure {
  readonly command: string;
  close(): Promise<Pick<Extract<Input, { type: "tool_finished" }>, "jailed" | "watched">>;
}

export class Commands {
  private probed: Promise<Probed> | undefined;

  constructor(private readonly driver: Driver, private readonly snapshots: Snapshots) {}

  classify(command: string): Classification {
    const { cwd, home, tempDirs, project } = this.driver.setup;
    return classifyCommand(command, { cwd, home, tempDir: tempDirs, project, disk: DISK });
  }

  describe(text: string): ToolCall & { command: Classification } {
    return { tool: "bash", text, command: this.classify(text) };
  }

  async probe(): Promise<Jail> {
    this.probed ??= import("./jail.ts").then(({ probe }) => probe(this.driver.setup))
      .catch((error) => ({ jail: { kind: "none", why: messageOf(error) } }));
    return (await this.probed).jail;
  }

  async enclose(command: string, verdict: Extract<Verdict, { type: "jail" | "watch" }>): Promise<Enclosure> {
    const site = this.driver.setup;
    if (verdict.type === "watch") return this.watch(command);
    const [{ jailed, openJail }, { way }] = await Promise.all([import("./jail.ts"), this.probed!]);
    const jail = await openJail(site, way!, { kind: "discard", network: verdict.network });
    return { command: jailed(command, jail), close: async () => ({ jailed: { discarded: await jail.close() } }) };
  }

  /** What stands in the way of each check: the guard, or a program that is missing. */
  async vet(checks: readonly Check[]): Promise<string[]> {
    const faults = checks.map(async (check) => {
      const call = this.describe(check.command);
      const verdict = await this.judge(check, call);
      if (verdict.type === "block") return [checkFault(check.command, verdict.reason)];
      const programs = programsNeeded(call.command, check);
      const script = 'for p; do type -- "$p" >/dev/null 2>&1 || { printf %s "$p"; break; }; done';
      const missing = (await execute("bash", ["-c", script, "bash", ...programs], { cwd: this.driver.setup.cwd }))
        .stdout.toString();
      return missing ? [checkFault(check.command, `the program ${missing} was not found.`)] : [];
    });
    return (await Promise.all(faults)).flat();
  }

  async run(check: Check, timeout: number, signal: AbortSignal): Promise<CheckResult> {
    const verdict = await this.judge(check, this.describe(check.command));
    if (verdict.type === "block") return blockedResult(check.command, verdict.reason);
    const enclosure = verdict.type === "allow" ? undefined : await this.enclose(check.command, verdict);
    const { runCheck } = await import("./check_process.ts");
    const exit = await runCheck(enclosure?.command ?? check.command, this.driver.setup.cwd, timeout, signal);
    const found = await enclosure?.close();
    if (found?.watched) {
      this.driver.send({
        type: "tool_finished",
        id: "",
        call: { tool: "bash" },
        failed: exit.status !== 0,
        ...found,
      });
    }
    return checkResult(check.command, exit, timeout);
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
