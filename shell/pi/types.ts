/** Pi's types. The old host's are a subset of these. Nothing of Pi's is imported at run time, as that slows loading. */
import type { ContextEvent, ExtensionAPI, ExtensionContext, ExtensionUIContext } from "@earendil-works/pi-coding-agent";

export type Pi = ExtensionAPI;
export type Context = ExtensionContext;
export type Theme = ExtensionUIContext["theme"];
export type Source = ReturnType<Pi["getAllTools"]>[number]["sourceInfo"];
export type Message = ContextEvent["messages"][number];

export function textOf(content: readonly { type: string; text?: string }[]): string {
  return content.flatMap((block) => block.type === "text" ? [block.text] : []).join("\n");
}
