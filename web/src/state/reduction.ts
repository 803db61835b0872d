// Shrinks the document while its failure remains.
import { effect, signal } from "@preact/signals";
import type { Reduced } from "../engine/protocol.ts";
import { reducer, Stopped } from "../engine/thread.ts";
import { input, replace } from "./document.ts";
import { reportingErrors } from "./notice.ts";

/** Undefined unless a reduction is under way. */
export const reduction = signal<{ best?: Reduced }>();

export const reduce = reportingErrors(async () => {
  const subject = input.value;
  if (!subject) return;
  reduction.value = {};
  reducer.onBest = (best) => {
    reduction.value = { best };
  };
  // An edit makes the work pointless.
  const unwatch = effect(() => {
    if (input.value !== subject) reducer.stop();
  });
  let outcome = "Reduced to";
  try {
    await reducer.call("reduce", subject);
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    outcome = "Stopped at";
  } finally {
    const best = reduction.peek()?.best;
    unwatch();
    reducer.stop();
    reduction.value = undefined;
    if (best && input.value === subject) replace(best.input, `${outcome} ${best.size}.`);
  }
});

export const keepBest = () => reducer.stop();
