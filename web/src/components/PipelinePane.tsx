import { EditorView, placeholder } from "@codemirror/view";
import { Code } from "../editor/Code.tsx";
import { editing } from "../editor/editing.ts";
import { command } from "../editor/languages.ts";
import { result } from "../state/analysis.ts";
import { currentState, edit, input, replace } from "../state/document.ts";
import { Choice } from "./Choice.tsx";
import { Icon } from "./Icon.tsx";

const commandEditing = [
  command,
  EditorView.lineWrapping,
  // A line may break between names, but not at the hyphens within one.
  EditorView.theme({ ".cm-line > span:not(.cm-placeholder)": { whiteSpace: "pre" } }),
];
const first = [
  commandEditing,
  placeholder("--canonicalize --cse, a pass pipeline, or a whole command"),
  editing("pipeline", (pipeline) => edit({ pipeline })),
];
const second = [
  commandEditing,
  placeholder("Passes to compare with those above"),
  editing("pipeline", (against) => edit({ against })),
];

function removeSecond(): void {
  replace({ ...currentState(), against: undefined, stage: undefined }, "Removed the second pipeline.");
}

export function PipelinePane() {
  const { pipeline = "", against } = input.value ?? {};
  const isBlamed = result.value?.verdict === "invalid-pipeline";
  return (
    <section class={isBlamed ? "pane pipeline blamed" : "pane pipeline"} aria-label="Pipeline">
      <header>
        <h2>Pipeline</h2>
        <Choice part="command" labels={result.value?.commands} />
        {against === undefined && (
          <button type="button" class="quiet" onClick={() => edit({ against: pipeline })}>
            <Icon name="plus" />
            Compare
          </button>
        )}
      </header>
      <Code label="Passes" text={pipeline} extensions={first} />
      {against !== undefined && (
        <>
          <header>
            <h2>Second pipeline</h2>
            <button
              type="button"
              class="quiet"
              aria-label="Remove the second pipeline"
              onClick={removeSecond}
            >
              <Icon name="cross" />
            </button>
          </header>
          <Code label="Second passes" text={against} extensions={second} />
        </>
      )}
    </section>
  );
}
