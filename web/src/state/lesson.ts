// The lesson that is open, if any. Its work never touches the draft.
import { batch } from "@preact/signals";
import { chosenStage, lesson, load, view } from "./document.ts";

export const lessonPrefix = "#lesson=";

/** Shows a step of the open lesson. The one after the last is the task. */
export function showStep(step: number): void {
  const open = lesson.value;
  if (!open) return;
  const { stage, view: shown = "ir" } = open.content.steps[step] ?? open.content.task;
  batch(() => {
    lesson.value = { ...open, step };
    chosenStage.value = stage;
    view.value = shown;
  });
}

export async function openLesson(name: string): Promise<void> {
  const { lessons } = await import("../../lessons/index.ts");
  const content = lessons.find((each) => each.name === name);
  if (!content) throw new Error(`there is no lesson called '${name}'`);
  batch(() => {
    load({ ir: content.ir.trimStart(), pipeline: content.pipeline });
    lesson.value = { content, step: 0, next: lessons[lessons.indexOf(content) + 1] };
    showStep(0);
  });
}
