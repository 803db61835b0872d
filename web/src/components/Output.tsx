import type { Run } from "../engine/protocol.ts";
import { otherStage, result, stageIndex } from "../state/analysis.ts";
import { view } from "../state/document.ts";
import { sentence } from "../state/notice.ts";
import { Arguments, FunctionChoice, SeedButton } from "./Arguments.tsx";
import { FastButton, FastRun } from "./FastRun.tsx";
import { longestShown } from "./format.ts";
import { HeldValue } from "./HeldValue.tsx";
import { runStatuses } from "./stageStatus.ts";

function whyIdle(): string {
  if (result.value?.entry) return "The program was not run at this stage.";
  return result.value?.functions
    ? "There is no @main without arguments. Choose a function to run."
    : "A function @main without arguments would be run here.";
}

function Transcript({ run }: { run?: Run }) {
  const { output = "", results, message } = run ?? {};
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <div class="scroller" tabIndex={0}>
      {output && <pre>{output.slice(0, longestShown)}</pre>}
      {output.length > longestShown && (
        <p>{(output.length - longestShown).toLocaleString("en")} more characters are not shown.</p>
      )}
      {results && (
        <div class="results">
          {results.map((held) => (
            <HeldValue key={held.name} held={held} />
          ))}
        </div>
      )}
      {run && message && <p class={runStatuses[run.status].tone}>{sentence(message)}</p>}
      {!output && !results && !message && <p>{run ? "The program printed nothing." : whyIdle()}</p>}
    </div>
  );
}

/** Which function runs, and what it printed and returned at the stage on show. */
export function Output() {
  const runAt = (stage: number) => result.value?.stages[stage]?.run;
  const [index, other] = [stageIndex.value, view.value === "beside" ? otherStage.value : undefined];
  const run = runAt(index);
  const status = run && runStatuses[run.status];
  return (
    <section class="pane output" aria-label="Output">
      <header>
        <h2>Output</h2>
        <FunctionChoice />
        <SeedButton />
        <FastButton />
        {status && <span class={`pill wide-only ${status.tone}`}>{status.words}</span>}
      </header>
      <Arguments />
      <FastRun />
      {other === undefined ? (
        <Transcript run={run} />
      ) : (
        <div class="sides">
          <Transcript run={runAt(Math.min(index, other))} />
          <Transcript run={runAt(Math.max(index, other))} />
        </div>
      )}
    </section>
  );
}
