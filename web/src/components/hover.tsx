// Shows what a value held or what an op is, when the pointer rests on its name or a key asks for the one at the cursor.
import type { Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  type EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
} from "@codemirror/view";
import { render } from "preact";
import { popups } from "../editor/popups.ts";
import { type Word, wordAt } from "../editor/words.ts";
import { ask } from "../state/analysis.ts";
import { HeldValue } from "./HeldValue.tsx";

async function helpFor({ name, place }: Word) {
  if (name.startsWith("%")) {
    const held = await ask("inspect", { place });
    return held && <HeldValue held={held} />;
  }
  const description = /^[a-z]/.test(name) && (await ask("describe", { place, name }));
  if (!description) return undefined;
  const { OpCard } = await import("./OpCard.tsx");
  return <OpCard {...description} />;
}

async function tooltipAt(editor: EditorView, position: number, stage: number): Promise<Tooltip | null> {
  const word = wordAt(editor.state.doc, position, stage);
  const help = word && (await helpFor(word));
  if (!word || !help) return null;
  const create = () => {
    const dom = document.createElement("div");
    dom.role = "tooltip";
    render(help, dom);
    return { dom, destroy: () => render(null, dom) };
  };
  return { pos: word.from, end: word.from + word.name.length, create };
}

export function helpOnHover(stage: number): Extension {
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
      hoverTime: 250,
      hideOn: (transaction) => transaction.isUserEvent("select"),
      hideOnChange: true,
    }),
    popups,
    keymap.of([
      { key: "F2", run: showAtCursor },
      { key: "Escape", run: hide },
    ]),
  ];
}
