/** The extension: turns each of Pi's events into the core's. Pi calls this anew for every session. */
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { COMMANDS, completeMode } from "../core/commands.ts";
import { sameJson } from "../core/util/text.ts";
import { Agent, modelOf } from "./agent.ts";
import { parseSources, readSources } from "./config_files.ts";
import { realPath } from "./disk.ts";
import { Gate } from "./gate.ts";
import { flagMode, onContext, registerFlags, Runs } from "./host.ts";
import { type Context, type Pi, textOf } from "./pi.ts";
import { textComponent } from "./render.ts";
import { findRivals } from "./rivals.ts";
import { Session } from "./session.ts";
import { findHost } from "./site.ts";
import { registerTools } from "./tools.ts";
import { attachStore, historyOf, refOf, REPORT, withNotices, withoutReports } from "./transcript.ts";
import { attachUi } from "./ui.ts";

interface Parts {
  readonly session: Session;
  readonly runs: Runs;
  readonly agent: Agent;
  readonly gate: Gate;
  flushStore(): void;
  closeUi(): void;
}

/** Pi loads this module once, so this outlasts `/new` and `/reload`. */
let last: Session | undefined;

async function open(pi: Pi, ctx: Context, isStartup: boolean): Promise<Parts> {
  const root = dirname(dirname(realPath(fileURLToPath(import.meta.url))));
  const session = new Session(pi, ctx, root);
  const runs = new Runs(session);
  const parts = { session, runs, agent: new Agent(session, runs), gate: new Gate(session) };
  const [flushStore, closeUi] = [attachStore(session), attachUi(session)];
  const rivals = findRivals(session, registerTools(session));

  // Flags keep their values through `/new`, `/fork` and `/reload`, where the branch decides instead.
  const host = findHost(ctx, root, isStartup ? flagMode(pi) : undefined);
  let sources = readSources(host, root);
  session.performers.read_config = async ({ asked }) => {
    const seen = sources;
    sources = readSources(host, root);
    if (asked || !sameJson(seen, sources)) {
      session.dispatch({ type: "config_read", read: await parseSources(sources), asked });
    }
  };
  const read = await parseSources(sources);
  const previous = !isStartup && last?.state.host.cwd === host.cwd ? last.state.modes.config : undefined;
  last = session;
  session.dispatch({
    type: "session_started",
    host,
    read,
    previous,
    history: historyOf(ctx),
    model: modelOf(session),
    rivals,
  });
  await session.drained();
  return { ...parts, flushStore, closeUi };
}

export default function gearbox(pi: Pi): void {
  let opened: Promise<Parts> | undefined;
  let parts: Parts | undefined;
  /** Opening is shared, as the old host starts a session twice, and lazy, as a program that embeds Pi may not start one. */
  const use = async (ctx: Context, isStartup = true): Promise<Parts> =>
    parts ??= await (opened ??= open(pi, ctx, isStartup));

  /** With no UI, Pi exits when the handler returns. With one, it takes no input until then. */
  const finish = ({ session }: Parts): Promise<void> => session.ctx.hasUI ? session.drained() : session.atRest();

  /** Brings the core up to date before it hears from the user. */
  async function beforeUser(ctx: Context): Promise<Parts> {
    const current = await use(ctx);
    current.runs.catchUp();
    current.flushStore();
    // The user or the agent may have run `git init` since.
    const { root, state: { host } } = current.session;
    if (!host.inGit) current.session.dispatch({ type: "host_changed", host: findHost(ctx, root, host.flag) });
    return current;
  }

  registerFlags(pi);
  pi.registerMessageRenderer(REPORT, ({ content }, _options, theme) => textComponent(String(content), theme, 1));
  for (const [name, { description }] of Object.entries(COMMANDS)) {
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: name.startsWith("mode")
        ? (prefix) => parts ? completeMode(parts.session.state.modes.config, prefix) : []
        : undefined,
      async handler(args, ctx) {
        const current = await beforeUser(ctx);
        current.session.dispatch({ type: "command_given", name, args });
        await finish(current);
      },
    });
  }
  for (const key of ["ctrl+shift+m", "alt+m"] as const) {
    pi.registerShortcut(key, {
      description: "Cycle the mode",
      handler: async (ctx) => (await beforeUser(ctx)).session.dispatch({ type: "cycle_pressed" }),
    });
  }
  pi.on("input", async ({ source, text, images = [] }, ctx) => {
    if (source === "extension") return { action: "continue" };
    const current = await beforeUser(ctx);
    current.agent.images = [];
    const { consumed } = await current.session.ask("pass_input", (id) => ({ type: "user_typed", id, text }));
    if (consumed) current.agent.images = images;
    await (consumed ? finish(current) : current.session.drained());
    return { action: consumed ? "handled" : "continue" };
  });

  pi.on("session_start", async ({ reason }, ctx) => void await use(ctx, reason === "startup"));
  pi.on("session_before_tree", async (_event, ctx) => {
    const { session } = await beforeUser(ctx);
    session.dispatch({ type: "branch_leaving" });
    await session.drained();
  });
  pi.on("session_tree", (_event, ctx) => parts?.session.dispatch({ type: "branch_changed", history: historyOf(ctx) }));
  pi.on("session_before_compact", ({ signal }) => parts?.runs.compacting(signal));
  pi.on("session_compact", () => parts?.runs.compacted());
  pi.on("session_shutdown", async () => {
    if (!parts) return;
    parts.runs.catchUp();
    parts.flushStore();
    parts.session.dispatch({ type: "session_ending" });
    await Promise.all([parts.session.drained(), parts.gate.sweep()]);
    parts.closeUi();
    parts.session.closed = true;
  });
  const modelSelected = (): void => {
    if (parts?.agent.switches === 0) parts.session.dispatch({ type: "model_selected", model: modelOf(parts.session) });
  };
  pi.on("model_select", modelSelected);
  pi.on("thinking_level_select", modelSelected);

  pi.on("agent_start", async (_event, ctx) => (await use(ctx)).runs.started());
  pi.on("agent_end", ({ messages }) => void parts?.runs.attemptEnded(messages));
  pi.on("agent_settled", ({ aborted }) => parts?.runs.settled(aborted));
  // Only now has the old host stored the user's message.
  pi.on("message_start", ({ message }) => message.role === "assistant" ? parts?.flushStore() : undefined);
  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    const { totalTokens: tokens = 0, cost } = message.usage ?? {};
    parts?.session.dispatch({ type: "reply_received", text: textOf(message.content), tokens, cost: cost?.total ?? 0 });
  });
  onContext(pi, async (all, ctx) => {
    const { session, runs } = await use(ctx);
    runs.watch(ctx.signal);
    await session.recorded();
    await session.ask("pass_request", (id) => ({ type: "request_starting", id }));
    const messages = withoutReports(all);
    // A request that has been aborted never leaves, so it must not count as having told the model anything.
    const context = ctx.signal?.aborted
      ? undefined
      : await session.ask("use_context", (id) => ({ type: "context_built", id, messages: messages.map(refOf) }));
    return context ? withNotices(messages, context) : messages;
  });

  pi.on(
    "tool_call",
    async ({ toolCallId, toolName, input }, ctx) =>
      (await use(ctx)).gate.admit(toolCallId, toolName, input as Record<string, unknown>),
  );
  pi.on("tool_result", ({ toolCallId, content, isError }) => parts?.gate.annotate(toolCallId, content, isError));
}
