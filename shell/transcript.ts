/** Pi's session entries and messages, to and from the core's. */
import type { Reply } from "../core/effect.ts";
import { writeEntry } from "../core/entry.ts";
import type { HistoryItem, MessageRef } from "../core/event.ts";
import { type Context, type Message, textOf } from "./pi.ts";
import type { Session } from "./session.ts";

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

/** Performs `store`. Returns the function that writes out whatever was deferred. */
export function attachStore(session: Session): () => void {
  let deferred: unknown[] | undefined;
  session.performers.defer_storing = () => void (deferred ??= []);
  session.performers.store = ({ entry }) =>
    void (deferred?.push(writeEntry(entry)) ?? session.pi.appendEntry(ENTRY, writeEntry(entry)));
  return () => {
    for (const data of deferred ?? []) session.pi.appendEntry(ENTRY, data);
    deferred = undefined;
  };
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
