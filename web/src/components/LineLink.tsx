import { signal } from "@preact/signals";

/** The line that the IR editor is asked to show. Each request is a new object. */
export const wantedLine = signal<{ line: number }>();

export function LineLink({ line }: { line?: number }) {
  if (!line) return null;
  const show = () => {
    wantedLine.value = { line };
  };
  return (
    <button type="button" class="line-link" onClick={show}>
      line {line}
    </button>
  );
}
