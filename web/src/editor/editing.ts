// What the editable editors share.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Extension, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { inspectPaste } from "../state/document.ts";

/** Reports text of several lines that the user puts in at once, however it arrives. */
function watchPastes(holdsIr: boolean): Extension {
  return EditorView.updateListener.of(({ transactions }) => {
    for (const transaction of transactions.filter((each) => each.isUserEvent("input"))) {
      const { doc, selection } = transaction.startState;
      const replacedAll = holdsIr && selection.main.to - selection.main.from === doc.length;
      transaction.changes.iterChanges((_from, _to, _newFrom, _newTo, inserted) => {
        if (inserted.lines > 2) void inspectPaste(inserted.toString(), replacedAll);
      });
    }
  });
}

/** Tab is left to move the focus. */
export function editing(part: "ir" | "pipeline" | "after", onChange: (text: string) => void): Extension {
  return [
    history(),
    bracketMatching(),
    highlightSpecialChars(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    // A paste is inspected first, so that Undo can go back to the state before it.
    part === "after" ? [] : watchPastes(part === "ir"),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      const byUser = transactions.some((each) => each.annotation(Transaction.remote) !== true);
      if (docChanged && byUser) onChange(state.doc.toString());
    }),
  ];
}
