// Runs the input in the JIT, on request.
import { effect, signal } from "@preact/signals";
import type { TimedRun } from "../engine/protocol.ts";
import { Stopped, sprinter } from "../engine/thread.ts";
import { input } from "./document.ts";
import { reportingErrors } from "./notice.ts";

/** Undefined unless this input has been run, or is running. */
export const fastRun = signal<TimedRun | "running">();

export function stopFast(): void {
  if (sprinter.isBusy) sprinter.stop();
  fastRun.value = undefined;
}

effect(() => {
  if (input.value) stopFast();
});

export const runFast = reportingErrors(async () => {
  if (!input.value) return;
  fastRun.value = "running";
  try {
    fastRun.value = await sprinter.call("runFast", input.value);
  } catch (error) {
    if (error instanceof Stopped) return;
    fastRun.value = undefined;
    throw error;
  }
});
