// The op that is followed through the stages.
import { effect, signal } from "@preact/signals";
import type { Place, Trail } from "../engine/exploring.ts";
import { asGiven } from "../engine/protocol.ts";
import { analysis, ask, isCurrent, otherStage, stageIndex } from "./analysis.ts";
import { input } from "./document.ts";

/** A cursor that is on its way somewhere else is not followed. */
const cursorPause = 60;

const followed = signal<{ place: Place; input: typeof input.value }>();

export const trail = signal<Trail & { start: Place; shown: number[] }>();

export function follow(place?: Place): void {
  followed.value = place && { place, input: input.value };
}

export function trailLines(stage: number): number[] | undefined {
  return trail.value?.lines[trail.value.shown.indexOf(stage)];
}

export function watchTrail(): void {
  effect(() => {
    const { place, input: subject } = followed.value ?? {};
    if (!place || !isCurrent.value || subject !== analysis.value?.input) {
      trail.value = undefined;
      return;
    }
    const shown = [asGiven, stageIndex.value, otherStage.value ?? stageIndex.value];
    let wanted = true;
    const timer = setTimeout(async () => {
      const found = await ask("follow", { place, shown });
      if (wanted) trail.value = found ? { ...found, start: place, shown } : undefined;
    }, cursorPause);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  });
}
