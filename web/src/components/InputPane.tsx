import { EditorView, lineNumbers, placeholder } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Code } from "../editor/Code.tsx";
import { editing } from "../editor/editing.ts";
import { mlir } from "../editor/languages.ts";
import { lineOf, marks, showResult } from "../editor/marks.ts";
import { wrapping } from "../editor/wrapping.ts";
import { analysis, result } from "../state/analysis.ts";
import { edit, input } from "../state/document.ts";
import { Choice } from "./Choice.tsx";
import { wantedLine } from "./LineLink.tsx";
import { Switch } from "./Switch.tsx";

const irEditing = [
  mlir,
  wrapping,
  marks,
  placeholder("Paste MLIR or a whole bug report"),
  editing("ir", (ir) => edit({ ir })),
];
const reportViewing = [lineNumbers(), EditorView.lineWrapping];

/** Unlike scrollIntoView, this leaves the page, and so the verdict, where it is. */
function centre(editor: EditorView, position: number): void {
  editor.requestMeasure({
    read: () => editor.lineBlockAt(position).top - editor.scrollDOM.clientHeight / 2,
    write: (top) => editor.scrollDOM.scrollTo({ top }),
  });
}

function IrEditor() {
  const view = useRef<EditorView | undefined>(undefined);
  const skipped = (result.value?.firstLine ?? 1) - 1;
  const extensions = useMemo(
    () => [irEditing, lineNumbers({ formatNumber: (n) => `${n + skipped}` })],
    [skipped],
  );
  const last = analysis.value;
  const wanted = wantedLine.value;

  useEffect(() => {
    const editor = view.current;
    // Marks for an older text have moved with the edits, and stay until the next result.
    if (!editor || (last && last.input.ir !== input.value?.ir)) return;
    editor.dispatch({ effects: showResult.of(last?.result) });
    if (last?.result.line && !editor.hasFocus)
      centre(editor, lineOf(editor.state.doc, last.result, last.result.line).from);
  }, [last]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !wanted || !last) return;
    const anchor = lineOf(editor.state.doc, last.result, wanted.line).from;
    editor.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    editor.focus();
  }, [wanted]);

  return <Code label="IR" text={input.value?.ir ?? ""} extensions={extensions} viewRef={view} />;
}

export function InputPane() {
  const tab = useSignal<"ir" | "report">("ir");
  const report = input.value?.report;
  useEffect(() => {
    tab.value = "ir";
  }, [report, wantedLine.value]);
  const showsReport = report && tab.value === "report";
  const show = (chosen: "ir" | "report") => {
    tab.value = chosen;
  };
  return (
    <section class="pane grow" aria-label="Input">
      <header>
        <h2>Input</h2>
        <Choice part="program" labels={result.value?.programs} />
        {report && (
          <Switch
            label="Show"
            options={{ ir: "IR", report: "As pasted" }}
            value={tab.value}
            onChange={show}
          />
        )}
      </header>
      {showsReport && <Code label="The text as pasted" text={report} extensions={reportViewing} readOnly />}
      <div class="holder" hidden={Boolean(showsReport)}>
        <IrEditor />
      </div>
    </section>
  );
}
