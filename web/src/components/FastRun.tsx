import { activity, result } from "../state/analysis.ts";
import { fastRun, runFast, stopFast } from "../state/fast.ts";
import { sentence } from "../state/notice.ts";
import { duration, longestShown } from "./format.ts";
import { Icon } from "./Icon.tsx";

/** Also shown while the interpreter is at work, since that is when a program is slow. */
export function FastButton() {
  if (!result.value?.entry && activity.value.is !== "working") return null;
  const running = fastRun.value === "running";
  return (
    <button
      type="button"
      title="Compile the input and run it, without looking for undefined behaviour"
      onClick={running ? stopFast : () => runFast()}
    >
      <Icon name={running ? "stop" : "bolt"} />
      {running ? "Cancel fast run" : "Run fast"}
    </button>
  );
}

export function FastRun() {
  const run = fastRun.value;
  if (!run || run === "running") return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section class="scroller fast-run" aria-label="Fast run" tabIndex={0}>
      <p>The JIT took {duration(run.milliseconds)}, and did not look for undefined behaviour.</p>
      {run.output && <pre>{run.output.slice(0, longestShown)}</pre>}
      {run.stop && (
        <p class="bad">
          {run.stop.line && `Line ${run.stop.line}: `}
          {sentence(run.stop.message)}
        </p>
      )}
    </section>
  );
}
