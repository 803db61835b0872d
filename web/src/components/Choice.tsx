import { choose, input } from "../state/document.ts";

/** Switches between the programs, or the commands, of a report that has several. */
export function Choice({ part, labels = [] }: { part: "program" | "command"; labels?: string[] }) {
  if (labels.length < 2) return null;
  return (
    <select
      class="choice"
      aria-label={`Which ${part}`}
      value={input.value?.[part] ?? 0}
      onChange={(event) => choose(part, Number(event.currentTarget.value))}
    >
      {labels.map((label, i) => (
        <option key={i} value={i}>
          {i + 1} of {labels.length}: {label}
        </option>
      ))}
    </select>
  );
}
