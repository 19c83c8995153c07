/** Takes each tool call to the core for its verdict, and each result for its notes. */
import type { Event } from "../core/event.ts";
import { namedPaths } from "../core/guard/file_tools.ts";
import type { ToolCall } from "../core/guard/rules.ts";
import { FILE_TOOLS } from "../core/modes/mode.ts";
import { needsFacts } from "../core/state.ts";
import { realPath } from "./disk.ts";
import { toolPath } from "./host.ts";
import type { Commands, Enclosure } from "./machine/commands.ts";
import type { Session } from "./session.ts";
import { childrenAreGated } from "./subagents.ts";

type Content = { type: "text"; text: string };

export class Gate {
  private readonly running = new Map<string, { call: ToolCall; enclosure?: Enclosure }>();

  constructor(private readonly session: Session) {}

  /** If this throws, Pi blocks the call. */
  async admit(
    callId: string,
    tool: string,
    input: Record<string, unknown>,
  ): Promise<{ block: true; reason: string } | undefined> {
    const { session } = this;
    const call = needsFacts(session.state) ? await this.describe(tool, input) : { tool };
    const { verdict } = await session.ask("verdict", (id) => ({ type: "tool_called", id, call }));
    if (verdict.type === "block") return { block: true, reason: verdict.reason };
    const enclosure = verdict.type === "allow"
      ? undefined
      : await (await this.commands()).enclose(String(input.command), verdict);
    // Pi runs the changed command, while the model and the session keep the one that was given.
    if (enclosure) input.command = enclosure.command;
    this.running.set(callId, { call, enclosure });
    return undefined;
  }

  async annotate<Block>(
    callId: string,
    content: readonly Block[],
    failed: boolean,
  ): Promise<{ content: (Block | Content)[] } | undefined> {
    const running = this.running.get(callId);
    if (!running) return undefined;
    this.running.delete(callId);
    const found = await running.enclosure?.close();
    const finished = (id: string): Event => ({ type: "tool_finished", id, call: running.call, failed, ...found });
    const { before, after } = await this.session.ask("annotate_result", finished);
    const block = (text: string | undefined): Content[] => text ? [{ type: "text", text }] : [];
    return before || after ? { content: [...block(before), ...content, ...block(after)] } : undefined;
  }

  /** Clears up after calls that never finished, as when a later extension blocked them. */
  async sweep(): Promise<void> {
    const left = [...this.running.values()];
    this.running.clear();
    await Promise.all(left.map(({ enclosure }) => enclosure?.close()));
  }

  private async commands(): Promise<Commands> {
    return (await this.session.machine()).commands();
  }

  private async describe(tool: string, input: Record<string, unknown>): Promise<ToolCall> {
    const { pi, ctx } = this.session;
    if (tool === "bash") return (await this.commands()).describe(String(input.command));
    if (FILE_TOOLS.includes(tool)) {
      const kind = tool === "rename" ? "tree" : "file";
      return { tool, paths: namedPaths(tool, input).map((path) => ({ path: realPath(toolPath(ctx, path)), kind })) };
    }
    const readOnly = pi.getAllTools().find(({ name }) => name === tool)?.annotations?.readOnlyHint;
    return {
      tool,
      text: JSON.stringify(input),
      readOnly,
      childrenGated: tool === "subagent" && childrenAreGated(this.session),
    };
  }
}
