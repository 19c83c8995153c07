/** The extension: tells the runtime of each of Pi's events. Pi calls this anew for every session. */
import { COMMANDS, completeMode, printable } from "../../mod.ts";
import { realPath, Runtime } from "../runtime/mod.ts";
import { Agent } from "./agent.ts";
import { beforeCompact, countCompaction } from "./compaction.ts";
import { findConflicts } from "./conflicts.ts";
import { onCommand, onInput } from "./input.ts";
import { formatted } from "./markdown.ts";
import { CONFIG_FOLDER, dataFolder, editedModes, piFiles } from "./own_files.ts";
import { isSubagent, usedByTool } from "./subagents.ts";
import { registerTools } from "./tools.ts";
import { historyOf, lineageOf, refOf, REPORT, storeOf, withNotices, withoutReports } from "./transcript.ts";
import { type PiSession, resetTimeOf, Turns } from "./turns.ts";
import { type Context, type Pi, textOf, usedBy } from "./types.ts";
import { Ui } from "./ui.ts";
import { flagMode, lacksForLoops, onContext, registerFlags } from "./versions.ts";

class Session implements PiSession {
  readonly turns: Turns = new Turns(this);
  readonly agent: Agent = new Agent(this);
  readonly ui: Ui;
  readonly runtime: Runtime;
  readonly lineage: string;

  constructor(readonly pi: Pi, readonly ctx: Context, reason: string) {
    const isStartup = reason === "startup";
    this.lineage = lineageOf(pi, ctx, reason === "fork" ? last?.lineage : undefined);
    this.ui = new Ui(pi, ctx, () => this.runtime, () => this.turns.aborted);
    const isSamePlace = !isStartup && last?.runtime.state.session.setup.cwd === realPath(ctx.cwd);
    this.runtime = new Runtime({
      cwd: ctx.cwd,
      agent: this.agent,
      ui: this.ui,
      store: storeOf(pi, ctx),
      configFolder: CONFIG_FOLDER,
      dataFolder: dataFolder(),
      lineage: this.lineage,
      files: (root) => piFiles(ctx, root),
      modeFiles: editedModes,
      // Flags keep their values through `/new`, `/fork` and `/reload`, where the branch decides instead.
      flag: isStartup ? flagMode(pi) : undefined,
      flagName: "--agent-mode",
      isSubagent: isSubagent(),
      noLoops: lacksForLoops(pi, ctx),
      previous: isSamePlace ? last?.runtime.state.modes.config : undefined,
    });
  }
}

/** Pi loads this module once, so this outlasts `/new` and `/reload`. */
let last: Session | undefined;

async function open(pi: Pi, ctx: Context, reason: string): Promise<Session> {
  const session = new Session(pi, ctx, reason);
  await (last = session).runtime.start();
  const conflicts = findConflicts(pi, registerTools(pi, session.runtime));
  for (const conflict of conflicts) session.ui.notify(printable(conflict), "warning");
  return session;
}

export default function gearbox(pi: Pi): void {
  let opened: Promise<Session> | undefined;
  let session: Session | undefined;
  /** Opening is shared, as Pi 0.73 starts a session twice, and lazy, as a program that embeds Pi may not start one. */
  const use = async (ctx: Context, reason = "startup"): Promise<Session> =>
    session ??= await (opened ??= open(pi, ctx, reason));

  /** Brings the core up to date before it hears from the user. */
  async function beforeUser(ctx: Context): Promise<Session> {
    const current = await use(ctx);
    if (!current.runtime.state.loops.run) current.turns.catchUp();
    // With no UI, Pi goes on or quits as soon as the agent rests, while the plan's tests may be yet to run.
    if (!ctx.hasUI && !current.runtime.state.session.inTurn && !current.runtime.state.loops.run) {
      await current.runtime.atRest();
    }
    return current;
  }

  registerFlags(pi);
  pi.registerMessageRenderer<{ format?: string }>(
    REPORT,
    ({ content, details }, _options, theme) => formatted(String(content), details?.format, theme, 1),
  );
  for (const [name, { description }] of Object.entries(COMMANDS)) {
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: name.startsWith("mode")
        ? (prefix) => session ? completeMode(session.runtime.state.modes.config, prefix) : []
        : undefined,
      async handler(args, ctx) {
        const current = await beforeUser(ctx);
        await onCommand(current, current.agent, name, args);
      },
    });
  }
  for (const key of ["ctrl+shift+m", "alt+m"] as const) {
    pi.registerShortcut(key, {
      description: "Cycle the mode",
      handler: async (ctx) => (await beforeUser(ctx)).runtime.send({ type: "cycle_pressed" }),
    });
  }
  pi.on("input", async ({ source, text, images = [] }, ctx) => {
    if (source === "extension") return { action: "continue" };
    const current = await beforeUser(ctx);
    return onInput(current, current.agent, text, images);
  });

  pi.on("session_start", async ({ reason }, ctx) => void await use(ctx, reason));
  pi.on("session_before_tree", async (_event, ctx) => {
    const { runtime } = await beforeUser(ctx);
    runtime.send({ type: "branch_leaving" });
    await runtime.idle();
  });
  pi.on("session_tree", (_event, ctx) => session?.runtime.send({ type: "branch_changed", history: historyOf(ctx) }));
  pi.on("session_before_compact", (event) => session && beforeCompact(session, event));
  pi.on("session_compact", ({ compactionEntry, fromExtension }, ctx) => {
    session?.turns.compacted();
    if (session && (compactionEntry.usage || !fromExtension)) countCompaction(session.runtime, ctx, compactionEntry);
  });
  pi.on("session_compact_failed", () => session?.turns.compacted());
  pi.on("session_shutdown", async (_event, ctx) => {
    if (!session) return;
    await (await beforeUser(ctx)).runtime.close();
    session.ui.close();
  });
  const modelSelected = (): void => {
    if (session?.agent.switching === false) {
      session.runtime.send({ type: "model_selected", model: session.agent.model() });
    }
  };
  pi.on("model_select", modelSelected);
  pi.on("thinking_level_select", modelSelected);

  pi.on("agent_start", async (_event, ctx) => (await use(ctx)).turns.started());
  pi.on("agent_end", ({ messages }) => void session?.turns.attemptEnded(messages));
  pi.on("agent_settled", ({ aborted }) => session?.turns.settled(aborted));
  // Only now has Pi 0.73 stored the user's message.
  pi.on("message_start", ({ message }) => message.role === "assistant" ? session?.runtime.flush() : undefined);
  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    const failed = message.stopReason === "error";
    session?.runtime.send({ type: "reply_received", text: textOf(message.content), ...usedBy(message.usage), failed });
  });
  pi.on("after_provider_response", ({ status, headers }) => {
    if (session) session.turns.resetAt = status >= 400 ? resetTimeOf(headers) : undefined;
  });
  onContext(pi, async (all, ctx) => {
    const { runtime, turns } = await use(ctx);
    turns.watch(ctx.signal);
    const messages = withoutReports(all);
    const context = await runtime.beforeRequest(messages.map(refOf), ctx.signal);
    return context ? withNotices(messages, context) : messages;
  });

  // If this throws, Pi blocks the call.
  pi.on("tool_call", async ({ toolCallId, toolName, input }, ctx) => {
    const given = input as Record<string, unknown>;
    const admission = await (await use(ctx)).runtime.admit(toolCallId, toolName, given);
    if (!admission.allowed) return { block: true, reason: admission.reason };
    // Pi runs the changed command, while the model and the session keep the one that was given.
    if (admission.command !== undefined) given.command = admission.command;
    return undefined;
  });
  pi.on("tool_result", async (event) => {
    const { toolCallId, content, isError, structuredContent } = event;
    const output = content.findLast((part) => part.type === "text")?.text;
    const { before, after, instead } =
      await session?.runtime.finished(toolCallId, isError, usedByTool(event), output) ?? {};
    const block = (text?: string): { type: "text"; text: string }[] => text ? [{ type: "text", text }] : [];
    return before || after || instead
      ? {
        content: [...block(before), ...instead ? block(instead) : content, ...block(after)],
        structuredContent: instead ? undefined : structuredContent,
      }
      : undefined;
  });
}
