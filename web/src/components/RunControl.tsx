import { activity, analyse, stop } from "../state/analysis.ts";
import { duration } from "./format.ts";
import { Icon } from "./Icon.tsx";
import { ReduceButton } from "./Reduce.tsx";

/** Says what the engine is doing, and stops or restarts it. */
export function RunControl() {
  const now = activity.value;
  const halted = now.is === "stopped" || now.is === "failed" || (now.is === "done" && now.skippedRun);
  return (
    <div class="run-control" data-activity={now.is}>
      {now.is === "working" && <span class="doing">{now.doing}</span>}
      {now.is === "done" && <span>{duration(now.milliseconds)}</span>}
      <ReduceButton />
      <button
        type="button"
        disabled={!halted && now.is !== "working"}
        onClick={halted ? () => analyse() : stop}
      >
        <Icon name={halted ? "play" : "stop"} />
        {halted ? "Run" : "Stop"}
      </button>
    </div>
  );
}
