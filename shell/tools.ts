/** Registers the package's tools. It is done as the session starts, when it can be seen which names are taken. */
import { TOOLS } from "../core/tools.ts";
import { type Source, textOf } from "./pi.ts";
import { textComponent } from "./render.ts";
import type { Session } from "./session.ts";

/** Returns the extensions that hold a name which the package cannot do without. */
export function registerTools(session: Session): Source[] {
  const { pi } = session;
  const others = pi.getAllTools();
  const rivals: Source[] = [];
  for (const { name, description, parameters, replaceable } of TOOLS) {
    const holder = others.find((tool) => tool.name === name);
    if (holder && !replaceable) rivals.push(holder.sourceInfo);
    if (holder) continue;
    pi.registerTool({
      name,
      label: name,
      description,
      parameters,
      // A checkpoint's checks must see the edits that were batched before it.
      executionMode: "sequential",
      async execute(_id, input) {
        const { text, failed, shown, endsRun } = await session.ask(
          "tool_answer",
          (id) => ({ type: "own_tool_called", id, tool: name, input }),
        );
        if (failed) throw new Error(text);
        return { content: [{ type: "text", text }], details: { shown }, terminate: endsRun };
      },
      renderCall(input, theme) {
        const { action, status, step, mode, progress } = (input ?? {}) as Record<string, unknown>;
        const words = [name, action, status ?? step ?? mode].filter((word) => word !== undefined).join(" ");
        return textComponent(progress ? `${words}: ${progress}` : words, theme);
      },
      renderResult: ({ content, details }, _options, theme) => textComponent(details?.shown ?? textOf(content), theme),
    });
  }
  return rivals;
}
