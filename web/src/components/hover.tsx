// Shows what a value held, when the pointer rests on its name or a key asks for the one at the cursor.
import type { Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  type EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
  tooltips,
} from "@codemirror/view";
import { render } from "preact";
import { inspect } from "../state/analysis.ts";
import { HeldValue } from "./HeldValue.tsx";

/** No name is longer, but a line may hold a model's weights. */
const reach = 200;

async function tooltipAt(editor: EditorView, position: number, stage: number): Promise<Tooltip | null> {
  const { doc } = editor.state;
  const line = doc.lineAt(position);
  const start = Math.max(line.from, position - reach);
  const names = doc.sliceString(start, Math.min(line.to, position + reach)).matchAll(/%[\w$.-]+(?:#\d+)?/g);
  const name = [...names].find(
    (each) => start + each.index <= position && position <= start + each.index + each[0].length,
  );
  if (!name) return null;
  const pos = start + name.index;
  const held = await inspect(stage, line.number, [...doc.sliceString(line.from, pos)].length + 1);
  if (!held) return null;
  const create = () => {
    const dom = document.createElement("div");
    dom.role = "tooltip";
    render(<HeldValue held={held} />, dom);
    return { dom, destroy: () => render(null, dom) };
  };
  return { pos, end: pos + name[0].length, create };
}

export function valuesOnHover(stage: number): Extension {
  const showAtCursor = (editor: EditorView) => {
    activateHover(editor, editor.state.selection.main.head, 1);
    return true;
  };
  const hide = (editor: EditorView) => {
    editor.dispatch({ effects: closeHoverTooltips });
    return false;
  };
  return [
    hoverTooltip((editor, position) => tooltipAt(editor, position, stage), {
      hoverTime: 150,
      hideOnChange: true,
    }),
    // The page's styles do not reach into an editor's shadow root.
    tooltips({ parent: document.body }),
    keymap.of([
      { key: "F2", run: showAtCursor },
      { key: "Escape", run: hide },
    ]),
  ];
}
