import { unifiedMergeView } from "@codemirror/merge";
import { lineNumbers } from "@codemirror/view";
import { useMemo } from "preact/hooks";
import { Code } from "../editor/Code.tsx";
import { mlir } from "../editor/languages.ts";
import { wrapping } from "../editor/wrapping.ts";
import type { Stage } from "../engine/protocol.ts";
import { result, stageIndex, stageText } from "../state/analysis.ts";
import { view } from "../state/document.ts";
import { notify, reportingErrors } from "../state/notice.ts";
import { Icon } from "./Icon.tsx";
import { Switch } from "./Switch.tsx";

function diffAgainst(original: string) {
  return unifiedMergeView({
    original,
    mergeControls: false,
    highlightChanges: false,
    collapseUnchanged: { margin: 6, minSize: 12 },
    // Past these, the diff gets coarser instead of holding up the page.
    diffConfig: { scanLimit: 5000, timeout: 150 },
  });
}

const copy = reportingErrors(async (text: string) => {
  await navigator.clipboard.writeText(text);
  notify("Copied the IR of this stage.");
});

function whyAbsent(stage: Stage | undefined, index: number): string {
  switch (stage?.status) {
    case "failed":
      return index === 0
        ? "The passes will run once there is valid IR."
        : "This pass failed, so it has no output. The stage before shows what it was given.";
    case "unsupported":
      return "This pass could not be run here. The stage before shows what it would be given.";
    case "not-reached":
      return "This stage was not reached.";
    default:
      return "Each pass's output will appear here.";
  }
}

export function StagePane() {
  const index = stageIndex.value;
  const stage = result.value?.stages[index];
  const { text = "", before, stage: printed } = stageText.value ?? {};
  const isSame = before === text;
  const extensions = useMemo(
    () => [mlir, wrapping, lineNumbers(), before && !isSame ? diffAgainst(before.trimEnd()) : []],
    [before, text],
  );
  const show = (chosen: typeof view.value) => {
    view.value = chosen;
  };
  return (
    <section class="pane grow" aria-label="Stage">
      <header>
        <h2>{index === 0 ? "Before any pass" : "After"}</h2>
        <code title={stage?.pipeline}>{stage?.pipeline}</code>
        <Switch label="View" options={{ ir: "IR", diff: "Diff" }} value={view.value} onChange={show} />
        <button
          type="button"
          class="quiet"
          aria-label="Copy this stage"
          disabled={!text}
          onClick={() => copy(text)}
        >
          <Icon name="copy" />
        </button>
      </header>
      {text && isSame && <p class="strip">This pass changed nothing.</p>}
      {text ? (
        <Code key={printed} label="Stage IR" text={text.trimEnd()} extensions={extensions} readOnly />
      ) : (
        <p class="absence">{whyAbsent(stage, index)}</p>
      )}
    </section>
  );
}
