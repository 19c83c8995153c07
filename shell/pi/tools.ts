/** Registers the package's tools. It is done as the session starts, when it can be seen which names are taken. */
import { tidyInput, toolsFor } from "../../mod.ts";
import type { Runtime } from "../runtime/mod.ts";
import { formatted, prepareMarkdown } from "./markdown.ts";
import { textComponent } from "./render.ts";
import { type Pi, type Source, textOf } from "./types.ts";

/** Returns the extensions that hold a name which the package cannot do without. */
export function registerTools(pi: Pi, runtime: Runtime): Source[] {
  const others = pi.getAllTools();
  const holders: Source[] = [];
  for (const { name, description, parameters, replaceable } of toolsFor(runtime.state.modes.config)) {
    const holder = others.find((tool) => tool.name === name);
    if (holder && !replaceable) holders.push(holder.sourceInfo);
    if (holder) continue;
    pi.registerTool({
      name,
      label: name,
      description,
      parameters,
      prepareArguments: (input) => tidyInput({ parameters }, input) as never,
      // A checkpoint's checks must see the edits that were batched before it.
      executionMode: "sequential",
      async execute(_id, input) {
        const { text, failed, shown, format, endsTurn } = await runtime.callTool(name, input);
        if (failed) throw new Error(text);
        if (format) await prepareMarkdown();
        return { content: [{ type: "text", text }], details: { shown, format }, terminate: endsTurn };
      },
      renderCall(input, theme) {
        const { action, status, step, mode, progress } = (input ?? {}) as Record<string, unknown>;
        const words = [name, action, status ?? step ?? mode].filter((word) => word !== undefined).join(" ");
        return textComponent(progress ? `${words}: ${progress}` : words, theme);
      },
      renderResult: ({ content, details }, _options, theme) =>
        formatted(details?.shown ?? textOf(content), details?.format, theme),
    });
  }
  return holders;
}
