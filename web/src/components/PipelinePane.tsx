import { EditorView, placeholder } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import { Code } from "../editor/Code.tsx";
import { passCompletion } from "../editor/completion.ts";
import { editing } from "../editor/editing.ts";
import { command } from "../editor/languages.ts";
import { result } from "../state/analysis.ts";
import { currentState, edit, input, replace } from "../state/document.ts";
import { onDemand } from "./asking.tsx";
import { Choice } from "./Choice.tsx";
import { Icon } from "./Icon.tsx";
import { Sheet } from "./Sheet.tsx";

const commandEditing = [
  command,
  passCompletion,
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

const Advice = onDemand(async () => (await import("./Advice.tsx")).Advice);

const questions = { next: "What next?", lower: "Lower to LLVM" };

function Questions() {
  const asked = useSignal<keyof typeof questions>();
  const question = asked.value;
  const ask = (chosen?: typeof question) => {
    asked.value = chosen;
  };
  return (
    <>
      {(["next", "lower"] as const).map((each) => (
        <button key={each} type="button" class="quiet" disabled={!result.value} onClick={() => ask(each)}>
          {questions[each]}
        </button>
      ))}
      {question && (
        <Sheet title={questions[question]} onClose={() => ask()}>
          {(close) => <Advice question={question} close={close} />}
        </Sheet>
      )}
    </>
  );
}

export function PipelinePane() {
  const { pipeline = "", against } = input.value ?? {};
  const isBlamed = result.value?.verdict === "invalid-pipeline";
  return (
    <section class={isBlamed ? "pane pipeline blamed" : "pane pipeline"} aria-label="Pipeline">
      <header>
        <h2>Pipeline</h2>
        <Choice part="command" labels={result.value?.commands} />
        <Questions />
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
