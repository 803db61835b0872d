import { EditorView, lineNumbers, placeholder } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Code } from "../editor/Code.tsx";
import { opCompletion } from "../editor/completion.ts";
import { editing } from "../editor/editing.ts";
import { mlir } from "../editor/languages.ts";
import { asReported, centre, lineOf, marks, showResult } from "../editor/marks.ts";
import { navigation, useTrail } from "../editor/navigation.ts";
import { wrapping } from "../editor/wrapping.ts";
import { asGiven } from "../engine/protocol.ts";
import { analysis, result } from "../state/analysis.ts";
import { edit, input } from "../state/document.ts";
import { Choice } from "./Choice.tsx";
import { helpOnHover } from "./hover.tsx";
import { wantedLine } from "./LineLink.tsx";
import { Switch } from "./Switch.tsx";

const irEditing = [
  mlir,
  wrapping,
  marks,
  placeholder("Paste MLIR or a whole bug report"),
  editing("ir", (ir) => edit({ ir })),
  helpOnHover(asGiven),
  navigation(asGiven),
  opCompletion,
];
const afterEditing = [
  mlir,
  wrapping,
  marks,
  lineNumbers(),
  placeholder(
    "Paste what your own mlir-opt made of the IR: its output, or the log of --mlir-print-ir-after-all",
  ),
  editing("after", (after) => edit({ after })),
];
const reportViewing = [lineNumbers(), EditorView.lineWrapping];

/** Keeps an editor's marks, and the line that was asked for, in step with the result. */
function useMarks(part: "ir" | "after") {
  const view = useRef<EditorView | undefined>(undefined);
  const last = analysis.value;
  const shown = useMemo(() => last && (part === "ir" ? last.result : asReported(last.result)), [last]);
  const wanted = wantedLine.value;

  useEffect(() => {
    const editor = view.current;
    // Marks for an older text have moved with the edits, and stay until the next result.
    if (!editor || (last && last.input[part] !== input.value?.[part])) return;
    editor.dispatch({ effects: showResult.of(shown) });
    if (shown?.line && !editor.hasFocus) centre(editor, lineOf(editor.state.doc, shown, shown.line).from);
  }, [last]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || wanted?.part !== part || !shown) return;
    const anchor = lineOf(editor.state.doc, shown, wanted.line).from;
    // The editor may be hidden until this frame is drawn.
    requestAnimationFrame(() => {
      editor.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      editor.focus();
    });
  }, [wanted]);
  return view;
}

function IrEditor() {
  const skipped = (result.value?.firstLine ?? 1) - 1;
  const extensions = useMemo(
    () => [irEditing, lineNumbers({ formatNumber: (n) => `${n + skipped}` })],
    [skipped],
  );
  const editor = useMarks("ir");
  useTrail(editor, asGiven);
  return <Code label="IR" text={input.value?.ir ?? ""} extensions={extensions} viewRef={editor} />;
}

function AfterEditor() {
  const text = input.value?.after ?? "";
  return <Code label="Reported IR" text={text} extensions={afterEditing} viewRef={useMarks("after")} />;
}

type Tab = "ir" | "after" | "report";

const hints: Record<Tab, string> = {
  ir: "Click an op to follow it. Hover over a value or an op.",
  after: "What another build made of the IR",
  report: "",
};

export function InputPane() {
  const tab = useSignal<Tab>("ir");
  const { report, after } = input.value ?? {};
  const show = (chosen: Tab) => {
    tab.value = chosen;
  };
  useEffect(() => show("ir"), [report]);
  useEffect(() => show(wantedLine.value?.part ?? "ir"), [wantedLine.value]);
  const tabs = { ir: "IR", after: after ? "Reported" : "Add a log", report: report && "As pasted" };
  return (
    <section class="pane grow" aria-label="Input">
      <header>
        <h2>Input</h2>
        {!result.value?.programs && <span class="hint wide-only">{hints[tab.value]}</span>}
        <Choice part="program" labels={result.value?.programs} />
        <Switch label="Show" options={tabs} value={tab.value} onChange={show} />
      </header>
      {report && tab.value === "report" && (
        <Code label="The text as pasted" text={report} extensions={reportViewing} readOnly />
      )}
      <div class="holder" hidden={tab.value !== "ir"}>
        <IrEditor />
      </div>
      <div class="holder" hidden={tab.value !== "after"}>
        <AfterEditor />
      </div>
    </section>
  );
}
