import { useEffect, useRef } from "preact/hooks";
import { result, stageIndex } from "../state/analysis.ts";
import { chosenStage } from "../state/document.ts";
import { follow, trail } from "../state/trail.ts";
import { Icon } from "./Icon.tsx";
import { branchName, statusOf } from "./stageStatus.ts";

function stageAfterKey(key: string, current: number, count: number): number | undefined {
  const moves: Record<string, number> = {
    ArrowUp: current - 1,
    ArrowLeft: current - 1,
    ArrowDown: current + 1,
    ArrowRight: current + 1,
    Home: 0,
    End: count - 1,
  };
  return moves[key];
}

function select(stage: number): void {
  chosenStage.value = stage;
}

export function StageList() {
  const list = useRef<HTMLDivElement>(null);
  const stages = result.value?.stages ?? [];
  const current = stageIndex.value;

  useEffect(() => {
    const box = list.current;
    const tab = box?.querySelector("[aria-selected=true]");
    if (!box || !(tab instanceof HTMLElement)) return;
    // Unlike scrollIntoView, this leaves the page where it is.
    box.scrollTo(
      tab.offsetLeft - (box.clientWidth - tab.clientWidth) / 2,
      tab.offsetTop - box.clientHeight / 2,
    );
    if (box.contains(document.activeElement)) tab.focus();
  }, [current, stages.length]);

  const step = (event: KeyboardEvent) => {
    const next = stageAfterKey(event.key, current, stages.length);
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    if (stages[next]) select(next);
  };

  return (
    <nav class="stages" aria-label="Stages">
      <header>
        <h2>Stages</h2>
        {trail.value && (
          <button type="button" aria-label={`Stop following ${trail.value.op}`} onClick={() => follow()}>
            <span>{trail.value.op}</span>
            <Icon name="cross" />
          </button>
        )}
      </header>
      <div ref={list} role="tablist" aria-label="Stages" aria-orientation="vertical" onKeyDown={step}>
        {stages.map((stage, i) => {
          const { words, tone, icon } = statusOf(stage);
          const opensBranch = stage.branch !== stages[i - 1]?.branch;
          const followed = trail.value?.counts[i];
          return (
            <button
              key={i}
              data-branch={opensBranch ? branchName(stage) : undefined}
              type="button"
              role="tab"
              class={`${tone} ${stage.status}`}
              title={stage.pipeline}
              aria-selected={i === current}
              tabIndex={i === current ? 0 : -1}
              onClick={() => select(i)}
            >
              <span class="badge">
                <Icon name={icon} />
              </span>
              <span class="name">{stage.name}</span>
              <span class="status">
                {words}
                {Boolean(followed) && (
                  <span class="trail-count" title="Ops on the trail of the one that is followed">
                    {followed}
                  </span>
                )}
              </span>
            </button>
          );
        })}
      </div>
    </nav>
  );
}
