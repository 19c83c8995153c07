/** Pi's session entries and messages, to and from the core's. */
import type { HistoryItem, MessageRef, Reply } from "../../mod.ts";
import type { StorePort } from "../runtime/mod.ts";
import { gapAtEnd, gapAtStart } from "./torn_lines.ts";
import { type Context, type Message, type Pi, textOf } from "./types.ts";

const ENTRY = "pi-gearbox";
const LINEAGE = "pi-gearbox-lineage";
export const REPORT = "pi-gearbox-report";

export function historyOf(ctx: Context): HistoryItem[] {
  const branch = ctx.sessionManager.getBranch();
  const history = gapAtStart(branch);
  for (const entry of branch) {
    if (entry.type === "custom" && entry.customType === ENTRY) history.push({ type: "stored", data: entry.data });
    if (entry.type !== "message") continue;
    const { message } = entry;
    if (message.role === "user") history.push({ type: "prompt" });
    else if (message.role === "assistant" && message.stopReason === "stop") {
      history.push({ type: "reply", text: textOf(message.content) });
    }
  }
  return history;
}

export function storeOf(pi: Pi, ctx: Context): StorePort {
  return { append: (data) => pi.appendEntry(ENTRY, data), history: () => [...historyOf(ctx), ...gapAtEnd(ctx)] };
}

/** Reports are for the user, and cost no tokens. */
export function withoutReports(messages: readonly Message[]): Message[] {
  return messages.filter((message) => message.role !== "custom" || message.customType !== REPORT);
}

export function refOf(message: Message): MessageRef {
  const { role, timestamp } = message;
  const key = `${role} ${timestamp}${message.role === "toolResult" ? ` ${message.toolCallId}` : ""}`;
  return { key, role: role === "user" ? "user" : role === "custom" || role === "system" ? "extension" : "other" };
}

export function withNotices(
  messages: readonly Message[],
  { drop, notices }: Extract<Reply, { type: "use_context" }>,
): Message[] {
  const groups = messages.map((message, i): Message[] => i >= drop || message.role === "system" ? [message] : []);
  // Some chat templates refuse two user messages in a row, so a notice joins the one before it.
  for (const { after, text } of notices) {
    const [group, block] = [groups[after]!, { type: "text", text } as const];
    const last = group.at(-1);
    if (last?.role !== "user") group.push({ role: "user", content: [block], timestamp: messages[after]!.timestamp });
    else {
      const own = typeof last.content === "string" ? [{ ...block, text: last.content }] : last.content;
      group[group.length - 1] = { ...last, content: [...own, { ...block, text: `\n${text}` }] };
    }
  }
  return groups.flat();
}

/** The name that a session shares with its forks. A fork keeps it in an entry, as Pi does not always record the parent. */
export function lineageOf(pi: Pi, { sessionManager }: Context, forkedFrom: string | undefined): string {
  const kept = sessionManager.getEntries().find((entry) => entry.type === "custom" && entry.customType === LINEAGE);
  if (kept?.type === "custom") return String(kept.data);
  if (forkedFrom !== undefined) pi.appendEntry(LINEAGE, forkedFrom);
  const file = sessionManager.getHeader()?.parentSession ?? sessionManager.getSessionFile();
  return forkedFrom ?? file?.split("/").at(-1) ?? sessionManager.getSessionId();
}
