// Following the op at the cursor, and jumping to definitions.
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import { ask } from "../state/analysis.ts";
import { follow, trail, trailLines } from "../state/trail.ts";
import { centre, tint } from "./marks.ts";
import { placeAt, wordAt } from "./words.ts";

const showTrail = StateEffect.define<number[]>();

const trailMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes, newDoc }) {
    const shown = effects.find((effect) => effect.is(showTrail));
    return shown ? tint(newDoc, shown.value, "cm-trailLine") : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

async function jump(editor: EditorView, position: number, stage: number): Promise<void> {
  const { doc } = editor.state;
  const word = wordAt(doc, position, stage);
  const line = word && (await ask("definition", { place: word.place, name: word.name }));
  if (!word || !line || editor.state.doc !== doc || line > doc.lines) return;
  const { from, text } = doc.line(line);
  const anchor = from + Math.max(0, text.indexOf(word.name.replace(/(?<=.)#.*/, "")));
  editor.dispatch({
    selection: { anchor },
    effects: EditorView.scrollIntoView(anchor, { yMargin: 60 }),
    userEvent: "select",
  });
  editor.focus();
}

export function navigation(stage: number): Extension {
  const jumpFromCursor = (editor: EditorView) => {
    void jump(editor, editor.state.selection.main.head, stage);
    return true;
  };
  const stopFollowing = () => {
    follow();
    return false;
  };
  return [
    trailMarks,
    EditorView.updateListener.of(({ transactions, state: { doc, selection } }) => {
      const { empty, head } = selection.main;
      if (!transactions.some((each) => each.isUserEvent("select"))) return;
      follow(
        empty
          ? (wordAt(doc, head, stage)?.place ??
              placeAt(doc, Math.max(doc.lineAt(head).from, head - 1), stage))
          : undefined,
      );
    }),
    EditorView.domEventHandlers({
      mousedown(event, editor) {
        const position = (event.ctrlKey || event.metaKey) && editor.posAtCoords(event);
        if (typeof position === "number") void jump(editor, position, stage);
        return typeof position === "number";
      },
    }),
    keymap.of([
      { key: "F4", run: jumpFromCursor },
      { key: "Escape", run: stopFollowing },
    ]),
  ];
}

/** Lights up the followed op's lines in an editor, and brings them into sight unless it was chosen there. */
export function useTrail(view: RefObject<EditorView | undefined>, stage: number): void {
  const lines = trailLines(stage);
  const key = String(lines ?? "");
  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    editor.dispatch({ effects: showTrail.of(lines ?? []) });
    const [first] = lines ?? [];
    const isStart = trail.peek()?.start.stage === stage && editor.hasFocus;
    if (first && first <= editor.state.doc.lines && !isStart)
      centre(editor, editor.state.doc.line(first).from);
  }, [key]);
}
