import { EditorView, placeholder } from "@codemirror/view";
import { Code } from "../editor/Code.tsx";
import { editing } from "../editor/editing.ts";
import { command } from "../editor/languages.ts";
import { result } from "../state/analysis.ts";
import { edit, input } from "../state/document.ts";
import { Choice } from "./Choice.tsx";

const extensions = [
  command,
  EditorView.lineWrapping,
  // A line may break between names, but not at the hyphens within one.
  EditorView.theme({ ".cm-line > span:not(.cm-placeholder)": { whiteSpace: "pre" } }),
  placeholder("--canonicalize --cse, a pass pipeline, or a whole command"),
  editing("pipeline", (pipeline) => edit({ pipeline })),
];

export function PipelinePane() {
  const isBlamed = result.value?.verdict === "invalid-pipeline";
  return (
    <section class={isBlamed ? "pane pipeline blamed" : "pane pipeline"} aria-label="Pipeline">
      <header>
        <h2>Pipeline</h2>
        <Choice part="command" labels={result.value?.commands} />
      </header>
      <Code label="Passes" text={input.value?.pipeline ?? ""} extensions={extensions} />
    </section>
  );
}
