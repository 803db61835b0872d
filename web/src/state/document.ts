// What the user is working on, and the ways in which that is replaced.
import { batch, signal } from "@preact/signals";
import type { Input, State, View } from "../engine/protocol.ts";
import { clerk } from "../engine/thread.ts";
import { notify, reportingErrors } from "./notice.ts";

/** The largest text that the page opens. The command takes more. */
const maxBytes = 32 << 20;

/** Undefined until a link has been read. */
export const input = signal<Input>();

/** The stage on show. If it is undefined, that is the one which the verdict is about. */
export const chosenStage = signal<number>();

export const view = signal<View>("ir");

export function currentState(): State {
  return { ir: "", pipeline: "", ...input.value, stage: chosenStage.value, view: view.value };
}

export function load({ report, program, command, ir, pipeline, ...shown }: State): void {
  batch(() => {
    input.value = { report, program, command, ir, pipeline };
    chosenStage.value = shown.stage;
    view.value = shown.view === "diff" ? "diff" : "ir";
  });
}

export function edit(change: Partial<Input>): void {
  input.value = { ir: "", pipeline: "", ...input.value, ...change };
}

/** Replaces everything, and offers the way back. */
export function replace(state: State, message: string, previous = currentState()): void {
  load(state);
  notify(message, { label: "Undo", run: () => load(previous) });
}

export const openText = reportingErrors(async (report: string, name: string) => {
  replace(await clerk.call("open", { report }), `Opened ${name}.`);
});

export const openFile = reportingErrors(async (file: File) => {
  if (file.size > maxBytes)
    throw new Error(`${file.name} is over ${maxBytes >> 20} MB; use the mlirplay command`);
  await openText(await file.text(), file.name);
});

/** Follows up text that arrived in an editor all at once, which may be a whole report. */
export const inspectPaste = reportingErrors(async (report: string, replacedAll: boolean) => {
  const previous = currentState();
  const opened = await clerk.call("open", { report });
  if (opened.form === "report" || (opened.form === "prose" && replacedAll)) {
    replace(opened, "Opened the pasted report.", previous);
  } else if (replacedAll) {
    edit({ report: undefined, program: undefined, command: undefined });
  }
});

/** Switches to another of the report's programs or commands, and keeps edits to the other half. */
export const choose = reportingErrors(async (part: "program" | "command", index: number) => {
  const { ir, pipeline } = await clerk.call("open", { report: input.value?.report ?? "", [part]: index });
  const change = part === "program" ? { program: index, ir } : { command: index, pipeline };
  replace({ ...currentState(), ...change, stage: undefined }, `Switched to ${part} ${index + 1}.`);
});
