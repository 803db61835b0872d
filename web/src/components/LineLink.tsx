import { signal } from "@preact/signals";

/** The line that an editor is asked to show. Each request is a new object. */
export const wantedLine = signal<{ part: "ir" | "after"; line: number }>();

export function LineLink({ line, afterLine }: { line?: number; afterLine?: number }) {
  const target = line || afterLine;
  if (!target) return null;
  const show = () => {
    wantedLine.value = { part: line ? "ir" : "after", line: target };
  };
  return (
    <button type="button" class="line-link" onClick={show}>
      {line ? "line" : "reported line"} {target}
    </button>
  );
}
