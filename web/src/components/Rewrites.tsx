// Steps through the rewrites within the pass on show.
import { type EditorView, lineNumbers } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Code } from "../editor/Code.tsx";
import { mlir } from "../editor/languages.ts";
import { centre, tinted } from "../editor/marks.ts";
import { wrapping } from "../editor/wrapping.ts";
import type { Rewrite, Snapshot } from "../engine/exploring.ts";
import { useAnswer, Waiting } from "./asking.tsx";
import { Icon } from "./Icon.tsx";
import { Prose } from "./Prose.tsx";

const verbs: Record<string, string> = { fold: "Fold", erase: "Erase", move: "Move" };

/** A pattern without a name of its own has its op's. */
function captionOf({ pattern, op, count }: Rewrite): string {
  if (!op) return count === 1 ? "This pass has no separate rewrites" : "The pass tidies up, and ends";
  if (pattern === op) return `The pattern for \`${op}\``;
  return `${verbs[pattern] ?? `The pattern \`${pattern}\` on`} \`${op}\``;
}

function Side({ label, snapshot, tone }: { label: string; snapshot: Snapshot; tone: string }) {
  const editor = useRef<EditorView | undefined>(undefined);
  const { text, touched, retired } = snapshot;
  const extensions = useMemo(
    () => [mlir, wrapping, lineNumbers(), tinted(touched, tone), tinted(retired, "cm-retiredLine")],
    [snapshot],
  );
  useEffect(() => {
    const [line, { current }] = [touched[0], editor];
    if (current && line) centre(current, current.state.doc.line(line).from);
  }, [snapshot]);
  return (
    <div>
      <p class="strip">{label}</p>
      <Code
        label={`${label} the rewrite`}
        text={text.trimEnd()}
        extensions={extensions}
        viewRef={editor}
        readOnly
      />
    </div>
  );
}

export function Rewrites({ stage }: { stage: number }) {
  const wanted = useSignal(0);
  const { value: rewrite, refusal } = useAnswer("rewrite", { stage, index: wanted.value });
  if (!rewrite) return <Waiting refusal={refusal} />;
  const last = rewrite.count - 1;
  const index = Math.min(wanted.value, last);
  const go = (to: number) => {
    wanted.value = Math.max(0, Math.min(to, last));
  };
  return (
    <>
      <div class="toolbar">
        <button
          type="button"
          aria-label="Previous rewrite"
          aria-disabled={index === 0}
          onClick={() => go(index - 1)}
        >
          <Icon name="back" />
        </button>
        <button
          type="button"
          aria-label="Next rewrite"
          aria-disabled={index === last}
          onClick={() => go(index + 1)}
        >
          <Icon name="forward" />
        </button>
        <input
          type="range"
          aria-label="Rewrite"
          min={1}
          max={rewrite.count}
          value={index + 1}
          onChange={(event) => go(event.currentTarget.valueAsNumber - 1)}
        />
        <p aria-live="polite">
          <span class="count">
            {rewrite.index + 1} of {rewrite.count}
          </span>{" "}
          <Prose text={captionOf(rewrite)} />
        </p>
      </div>
      <div class="sides">
        <Side label="Before" snapshot={rewrite.before} tone="cm-faultLine" />
        <Side label="After" snapshot={rewrite.after} tone="cm-broughtLine" />
      </div>
    </>
  );
}
