/** Takes each tool call to the core for its verdict, and each result for its notes. */
import { resolve } from "node:path";
import process from "node:process";
import { namedTargets } from "../../core/guard/file_tools.ts";
import type { ToolCall } from "../../core/guard/rules.ts";
import { placeholderIn } from "../../core/guard/screening.ts";
import { readTargets } from "../../core/guard/secrets.ts";
import { type CallTime, withIgnored } from "../../core/guard/stakes.ts";
import type { Usage } from "../../core/loop/loop.ts";
import { FILE_TOOLS } from "../../core/modes/mode.ts";
import { filesAtRisk, needsFacts, screened, withSecrets } from "../../core/calls.ts";
import { DISK, realPath } from "./disk.ts";
import type { Performer } from "./performers.ts";
import type { Admission } from "./ports.ts";
import type { Commands, Enclosure } from "./workspace/commands.ts";

const MAX_OUTPUT = 4000;

export class Gate {
  private readonly running = new Map<
    string,
    { call: ToolCall; enclosure?: Enclosure; reports: number; from: number }
  >();
  private readonly ran: CallTime[] = [];

  constructor(private readonly performer: Performer) {}

  async admit(callId: string, tool: string, input: Readonly<Record<string, unknown>>): Promise<Admission> {
    const { driver } = this.performer;
    await this.performer.snapshotsTaken();
    const call = needsFacts(driver.state)
      ? { ...await this.withLosses(await this.describe(tool, input)), placeholder: placeholderIn(input, process.env) }
      : { tool };
    const { verdict } = await driver.ask("verdict", (id) => ({ type: "tool_called", id, call }));
    if (verdict.type === "block") return { allowed: false, reason: verdict.reason };
    const enclosure = verdict.type === "allow" ? undefined : await (await this.commands()).enclose(call, verdict);
    this.running.set(callId, { call, enclosure, reports: this.performer.children.lines, from: Date.now() });
    return { allowed: true, command: enclosure?.command };
  }

  async finished(
    callId: string,
    failed: boolean,
    used?: Omit<Usage, "time">,
    output = "",
  ): Promise<{ before?: string; after?: string; instead?: string }> {
    const running = this.running.get(callId);
    if (!running) return {};
    this.running.delete(callId);
    this.ran.push({ from: running.from, to: Date.now() });
    this.performer.countChildren();
    if (used && running.reports === this.performer.children.lines) {
      this.performer.driver.send({ type: "usage_reported", ...used });
    }
    const found = await running.enclosure?.close();
    const { call } = running;
    const text = screened(this.performer.driver.state, call, output, process.env);
    const { before, after } = await this.performer.driver.ask(
      "annotate_result",
      (id) => ({ type: "tool_finished", id, call, failed, output: output.slice(-MAX_OUTPUT), ...found }),
    );
    return { before, after, ...text !== output && { instead: text } };
  }

  /** Clears up after calls that never finished, as when something else blocked them. */
  async sweep(): Promise<void> {
    const left = [...this.running.values()];
    this.running.clear();
    await Promise.all(left.map(({ enclosure }) => enclosure?.close()));
  }

  private async commands(): Promise<Commands> {
    return (await this.performer.workspace()).commands();
  }

  private async withLosses(call: ToolCall): Promise<ToolCall> {
    const { state, setup } = this.performer.driver;
    const paths = filesAtRisk(state, call);
    if (paths.length === 0) return call;
    const { usersIgnored } = await import("./workspace/ignored_files.ts");
    return withIgnored(call, await usersIgnored(paths, this.ran, setup));
  }

  private async describe(tool: string, input: Readonly<Record<string, unknown>>): Promise<ToolCall> {
    const { agent, cwd } = this.performer.driver.host;
    if (tool === "bash") return (await this.commands()).describe(String(input.command));
    const locate = (path: string): string[] =>
      (agent.resolvePaths?.(path) ?? [resolve(cwd, path)]).map((each) => realPath(each));
    if (FILE_TOOLS.includes(tool)) return { tool, paths: namedTargets(tool, input, locate) };
    const reads = readTargets(tool, input, locate);
    const call = { tool, text: JSON.stringify(input), reads, ...agent.describeTool?.(tool) };
    return withSecrets(this.performer.driver.state, call, DISK);
  }
}
