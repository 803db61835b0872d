import { isCurrent, result } from "../state/analysis.ts";
import { keepBest, reduce, reduction } from "../state/reduction.ts";
import { Icon } from "./Icon.tsx";

export function ReduceButton() {
  if (!result.value?.reducible) return null;
  return (
    <button
      type="button"
      title="Shrink the program and the pipeline while this failure remains"
      disabled={!isCurrent.value || Boolean(reduction.value)}
      onClick={() => reduce()}
    >
      <Icon name="shrink" />
      Reduce
    </button>
  );
}

export function ReduceProgress() {
  if (!reduction.value) return null;
  const { best } = reduction.value;
  return (
    <div class="reducing">
      <progress aria-label="Reduction" />
      <span>{best ? `Reducing. The best so far has ${best.size}.` : "Reducing."}</span>
      <button type="button" onClick={keepBest}>
        {best ? "Stop and keep it" : "Cancel"}
      </button>
    </div>
  );
}
