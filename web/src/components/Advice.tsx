// "What next?" and "Lower to LLVM".
import { batch } from "@preact/signals";
import type { Proposal } from "../engine/exploring.ts";
import { loweringReasons } from "../prose/passes.ts";
import { chosenStage, edit } from "../state/document.ts";
import { sentence } from "../state/notice.ts";
import { useAnswer, Waiting } from "./asking.tsx";
import { Prose } from "./Prose.tsx";

const mostNamed = 3;

function named(all: string[]): string {
  const names = all.slice(0, mostNamed).map((name) => `\`${name}\``);
  return names.join(", ") + (all.length > mostNamed ? ` and ${all.length - mostNamed} more` : "");
}

function effectOf({ removes, adds }: Proposal): string {
  if (removes && adds) return `Replaces ${named(removes)} with ${named(adds)}.`;
  if (removes) return `Removes ${named(removes)}.`;
  return adds ? `Adds ${named(adds)}.` : "Changes or moves ops, and adds none.";
}

export function Advice({ question, close }: { question: "next" | "lower"; close(): void }) {
  const { value: advice, refusal } = useAnswer(question, {});
  if (!advice) return <Waiting refusal={refusal} />;
  const passes = advice.passes ?? [];
  const take = (pipeline?: string) => {
    close();
    batch(() => {
      edit({ pipeline });
      chosenStage.value = undefined;
    });
  };
  const obstacle = advice.obstacle && sentence(`this does not reach the llvm dialect: ${advice.obstacle}`);
  if (passes.length === 0) {
    const isDone =
      question === "next" ? "No pass would change this IR." : "This is all in the llvm dialect already.";
    return <p class="absence">{obstacle ?? isDone}</p>;
  }
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <ol class="scroller entries" tabIndex={0}>
        {passes.map((pass, i) => (
          <li key={i}>
            <div>
              <b>{pass.name}</b>
              {question === "lower" && (
                <p class="reason">
                  <Prose text={loweringReasons[pass.name] ?? ""} />
                </p>
              )}
              <p>
                <Prose
                  text={effectOf(pass) + (pass.alike ? ` The same comes of ${named(pass.alike)}.` : "")}
                />
              </p>
            </div>
            {pass.pipeline && (
              <button type="button" aria-label={`Add ${pass.name}`} onClick={() => take(pass.pipeline)}>
                Add
              </button>
            )}
          </li>
        ))}
      </ol>
      <footer>
        <p>
          {question === "next"
            ? "Every pass was tried at the end of the pipeline. These change the IR."
            : (obstacle ?? "These take the end of the pipeline to the llvm dialect.")}
          {advice.dropped && ` They replace ${advice.dropped}, which did not run, and the passes after it.`}
        </p>
        {advice.pipeline && (
          <button type="button" class="primary" onClick={() => take(advice.pipeline)}>
            Add {passes.length === 1 ? "this pass" : `these ${passes.length} passes`}
          </button>
        )}
      </footer>
    </>
  );
}
