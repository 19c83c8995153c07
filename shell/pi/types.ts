/** Pi's types. An older Pi's are a subset of these. Nothing of Pi's is imported at run time, as that slows loading. */
import type {
  CompactionResult,
  ContextEvent,
  ExtensionAPI,
  ExtensionContext,
  ExtensionUIContext,
  SessionBeforeCompactEvent,
} from "@earendil-works/pi-coding-agent";

export type Pi = ExtensionAPI;
export type Context = ExtensionContext;
export type Theme = ExtensionUIContext["theme"];
export type Source = ReturnType<Pi["getAllTools"]>[number]["sourceInfo"];
export type Message = ContextEvent["messages"][number];
export type Reply = Extract<Message, { role: "assistant" }>;
export type Content = Exclude<Parameters<Pi["sendUserMessage"]>[0], string>;
export type BeforeCompact = SessionBeforeCompactEvent;
export type Compaction = CompactionResult;

export function usedBy(usage: Partial<Reply["usage"]> = {}): { tokens: number; cost: number } {
  return { tokens: usage.totalTokens ?? 0, cost: usage.cost?.total ?? 0 };
}

export function textOf(content: readonly { type: string; text?: string }[]): string {
  return content.flatMap((block) => block.type === "text" ? [block.text] : []).join("\n");
}
