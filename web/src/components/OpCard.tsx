import type { Description } from "../engine/exploring.ts";
import { docsOf, opNotes } from "../prose/ops.ts";
import { Prose } from "./Prose.tsx";

export function OpCard({ name, signature, generic }: Description) {
  const note = opNotes[name];
  return (
    <div class="op-card">
      <b>{signature}</b>
      {note && (
        <p>
          <Prose text={note} />
        </p>
      )}
      {generic && <pre>{generic}</pre>}
      <a href={docsOf(name)} target="_blank" rel="noreferrer">
        MLIR's documentation
      </a>
    </div>
  );
}
