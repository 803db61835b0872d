import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { openFile, openText } from "../state/document.ts";

function isInEditor(event: Event): boolean {
  return event
    .composedPath()
    .some(
      (target) =>
        target instanceof HTMLElement &&
        target.ariaReadOnly !== "true" &&
        target.matches("[contenteditable=true], input"),
    );
}

/** Opens a file, or text that no editor takes. */
function take(event: Event, data: DataTransfer | null): void {
  const file = data?.files[0];
  const text = data?.getData("text/plain");
  if (file && !(text && event.type === "paste")) void openFile(file);
  else if (text && !isInEditor(event)) void openText(text, "the pasted text");
  else return;
  event.preventDefault();
  event.stopPropagation();
}

/** Takes whatever is pasted or dropped on the page. */
export function Intake() {
  const dragging = useSignal(false);
  useEffect(() => {
    const mounted = new AbortController();
    const options = { capture: true, signal: mounted.signal };
    const over = (event: DragEvent) => {
      event.preventDefault();
      dragging.value = event.dataTransfer?.types.includes("Files") ?? false;
    };
    const leave = (event: DragEvent) => {
      if (!event.relatedTarget) dragging.value = false;
    };
    const drop = (event: DragEvent) => {
      dragging.value = false;
      take(event, event.dataTransfer);
    };
    addEventListener("paste", (event) => take(event, event.clipboardData), options);
    addEventListener("dragover", over, options);
    addEventListener("dragleave", leave, options);
    addEventListener("drop", drop, options);
    return () => mounted.abort();
  }, []);
  return dragging.value ? <div class="drop-target">Drop a bug report or an .mlir file</div> : null;
}
