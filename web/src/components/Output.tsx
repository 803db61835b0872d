import { result, stageIndex } from "../state/analysis.ts";
import { sentence } from "../state/notice.ts";
import { runStatuses } from "./stageStatus.ts";

/** More than this takes the browser too long to lay out. */
const longestShown = 100_000;

/** What the program printed at the stage on show. */
export function Output() {
  const run = result.value?.stages[stageIndex.value]?.run;
  const entry = result.value?.entry;
  const status = run && runStatuses[run.status];
  const output = run?.output ?? "";
  const idle = entry
    ? "The program was not run at this stage."
    : "A function @main without arguments would be run here.";
  return (
    <section class="pane output" aria-label="Output">
      <header>
        <h2>Output</h2>
        <code>{entry && `@${entry}`}</code>
        {status && <span class={`pill ${status.tone}`}>{status.words}</span>}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <div class="scroller" tabIndex={0}>
        {output && <pre>{output.slice(0, longestShown)}</pre>}
        {output.length > longestShown && (
          <p>{(output.length - longestShown).toLocaleString("en")} more characters are not shown.</p>
        )}
        {run?.message && <p class={status?.tone}>{sentence(run.message)}</p>}
        {!output && !run?.message && <p>{run ? "The program printed nothing." : idle}</p>}
      </div>
    </section>
  );
}
