/** Plans are drawn as Markdown. The renderer is loaded when the first is shown, and until then the text is drawn as it is. */
import { printable, type Style } from "../../mod.ts";
import { loadMarkdown } from "../runtime/mod.ts";
import { type Component, component, plainLines, textComponent } from "./render.ts";
import type { Theme } from "./types.ts";

let render: Awaited<ReturnType<typeof loadMarkdown>> | undefined;

export async function prepareMarkdown(): Promise<void> {
  render ??= await loadMarkdown();
}

export function formatted(text: string, format: string | undefined, theme: Theme, padding = 0): Component {
  if (format !== "markdown") return textComponent(text, theme, padding, format);
  const paints: Record<Style, (text: string) => string> = {
    heading: (text) => theme.bold(theme.fg("accent", text)),
    bold: (text) => theme.bold(text),
    italic: (text) => theme.italic(text),
    code: (text) => theme.fg("mdCode", text),
    muted: (text) => theme.fg("muted", text),
    link: (text) => theme.fg("mdLink", text),
  };
  const drawn = component(() => {
    if (!render) return plainLines(text, theme);
    return render(printable(text).replaceAll("\t", "  ")).map(({ indent, spans }) => (
      { indent, pieces: spans.map(({ text, style }) => ({ text: printable(text), paint: style && paints[style] })) }
    ));
  }, padding);
  if (!render) prepareMarkdown().then(drawn.invalidate, () => {});
  return drawn;
}
