// MLIR's lines are long and the panes are narrow, so lines wrap, and hang under their own indentation.
import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const overhang = 4;
const deepestIndent = 20;

function hangLines({ state, viewport }: EditorView) {
  const lines = new RangeSetBuilder<Decoration>();
  for (let at = viewport.from; at <= viewport.to; ) {
    const { from, to, text } = state.doc.lineAt(at);
    const indent = Math.min(Math.max(text.search(/[^ ]/), 0), deepestIndent);
    lines.add(from, from, Decoration.line({ attributes: { style: `--hang: ${indent + overhang}ch` } }));
    at = to + 1;
  }
  return lines.finish();
}

const hanging = ViewPlugin.define(
  (view) => ({
    lines: hangLines(view),
    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.lines = hangLines(update.view);
    },
  }),
  { decorations: (plugin) => plugin.lines },
);

export const wrapping = [
  EditorView.lineWrapping,
  hanging,
  EditorView.theme({
    ".cm-content .cm-line, .cm-content .cm-deletedLine": {
      paddingLeft: "calc(12px + var(--hang, 8ch))",
      textIndent: "calc(-1 * var(--hang, 8ch))",
    },
  }),
];
