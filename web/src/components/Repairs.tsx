import { presentableDiff } from "@codemirror/merge";
import type { Repair } from "../engine/protocol.ts";
import { activity, applyRepairs, result } from "../state/analysis.ts";
import { sentence } from "../state/notice.ts";
import { LineLink } from "./LineLink.tsx";

/** A model may need one repair thousands of times. */
const mostPerKind = 20;

/** Text with the given ranges marked. */
function Marked({ text, ranges }: { text: string; ranges: [number, number][] }) {
  const parts = ranges.flatMap(([from, to], i) => [
    text.slice(ranges[i - 1]?.[1] ?? 0, from),
    <mark key={from}>{text.slice(from, to)}</mark>,
  ]);
  return <>{[...parts, text.slice(ranges.at(-1)?.[1] ?? 0)]}</>;
}

function Change({ line, before = "", after = "" }: Repair) {
  const changes = presentableDiff(before, after);
  return (
    <div class="change">
      <LineLink line={line} />
      {before && (
        <>
          <del class="bad">
            <Marked text={before} ranges={changes.map((change) => [change.fromA, change.toA])} />
          </del>
          <ins class="good">
            <Marked text={after} ranges={changes.map((change) => [change.fromB, change.toB])} />
          </ins>
        </>
      )}
    </div>
  );
}

function byMessage(repairs: Repair[]): [string, Repair[]][] {
  const groups = new Map<string, Repair[]>();
  for (const repair of repairs) {
    if (!groups.get(repair.message)?.push(repair)) groups.set(repair.message, [repair]);
  }
  return [...groups];
}

export function Repairs() {
  const { repairs = [], upgraded = false } = result.value ?? {};
  if (repairs.length === 0) return null;
  return (
    <section class="pane repairs" aria-label="Repairs">
      <header>
        <h2>
          Repairs <span class="count">{repairs.length}</span>
        </h2>
        {upgraded && (
          <button type="button" disabled={activity.value.is !== "done"} onClick={() => applyRepairs()}>
            Write into the editors
          </button>
        )}
      </header>
      <div class="scroller">
        {byMessage(repairs).map(([message, group]) => (
          <details key={message}>
            <summary>
              {sentence(message)} {group.length > 1 && <span class="count">×{group.length}</span>}
            </summary>
            {group.slice(0, mostPerKind).map((repair, i) => (
              <Change key={i} {...repair} />
            ))}
          </details>
        ))}
      </div>
    </section>
  );
}
