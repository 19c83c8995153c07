/**
 * The mode's label in the editor's top border.
 *
 * It wraps the `render` of whichever editor has the focus, so another extension's editor stays, whenever it loaded.
 * That leans on Pi's internals: if they are not as expected, there is no label, and the footer still shows the mode.
 */
import { oneLine, type View } from "../../mod.ts";
import { type Component, widthOf } from "./render.ts";
import type { Context } from "./types.ts";

interface Editor extends Component {
  getText?: unknown;
}

/** Returns the function that takes the label away again. */
export function attachBorder({ ui }: Context, view: () => View | undefined): () => void {
  const originals = new Map<Editor, Editor["render"]>();

  function label(editor: Editor): void {
    const render = editor.render;
    originals.set(editor, render);
    editor.render = (width) => {
      const [top = "", ...rest] = render.call(editor, width);
      const { label = "", style = "muted" } = view() ?? {};
      const text = ` ${oneLine(label, 30)} `;
      // The label takes the place of as many dashes, so whatever else is in the border stays.
      const dashes = new RegExp(`─((?:\x1b\\[[\\d;]*m)*─){${widthOf(text) + 1}}`).exec(top);
      if (!dashes || text.trim() === "") return [top, ...rest];
      const before = top.slice(0, dashes.index);
      // deno-lint-ignore no-control-regex
      const colour = (before + dashes[0]).match(/\x1b\[[\d;]*m/g)?.at(-1) ?? "";
      return [`${before}──${ui.theme.fg(style, text)}${colour}${top.slice(dashes.index + dashes[0].length)}`, ...rest];
    };
  }

  // A widget with no lines is drawn just before the editor in each frame, and is given the UI.
  ui.setWidget("gearbox-border", (tui) => ({
    invalidate() {},
    render() {
      const focused = (tui as unknown as { focusedComponent?: Editor }).focusedComponent;
      if (typeof focused?.getText === "function" && !originals.has(focused)) label(focused);
      return [];
    },
  }));
  return () => originals.forEach((render, editor) => editor.render = render);
}
