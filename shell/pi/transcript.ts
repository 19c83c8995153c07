/** Pi's session entries and messages, to and from the core's. */
import type { HistoryItem, MessageRef, Reply } from "../../mod.ts";
import type { StorePort } from "../runtime/mod.ts";
import { type Context, type Message, type Pi, textOf } from "./types.ts";

const ENTRY = "pi-gearbox";
export const REPORT = "pi-gearbox-report";

export function historyOf(ctx: Context): HistoryItem[] {
  const history: HistoryItem[] = [];
  for (const entry of ctx.sessionManager.getBranch()) {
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
  return { append: (data) => pi.appendEntry(ENTRY, data), history: () => historyOf(ctx) };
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
  for (const { after, text } of notices) {
    groups[after]!.push({
      role: "custom",
      customType: ENTRY,
      content: text,
      display: false,
      timestamp: messages[after]!.timestamp,
    });
  }
  return groups.flat();
}
