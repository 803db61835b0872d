import { downloaded } from "../engine/download.ts";
import type { Remark, Result, Verdict } from "../engine/protocol.ts";
import { Crash, TooLarge } from "../engine/thread.ts";
import { type Activity, activity, isCurrent, result } from "../state/analysis.ts";
import { sentence } from "../state/notice.ts";
import { Icon, type IconName } from "./Icon.tsx";
import { LineLink } from "./LineLink.tsx";
import { ReduceProgress } from "./Reduce.tsx";
import { RunControl } from "./RunControl.tsx";

type Tone = "good" | "bad" | "warn" | "plain";

const icons: Record<Tone, IconName> = { good: "check", bad: "cross", warn: "alert", plain: "dash" };

export const headings: Record<Verdict, [string, Tone]> = {
  ok: ["Nothing found", "good"],
  "no-program": ["No program", "plain"],
  "invalid-input": ["Invalid input", "bad"],
  "invalid-pipeline": ["Invalid pipeline", "bad"],
  "upstream-crash": ["Upstream crash", "bad"],
  "undefined-behaviour": ["Undefined behaviour", "bad"],
  "wrong-result": ["Wrong result", "bad"],
  "internal-error": ["A bug in mlirplay", "warn"],
  unsupported: ["Unsupported", "warn"],
  limit: ["Limit reached", "warn"],
};

type Description = [heading: string, tone: Tone, text: string];

function describeFailure(error: Error): Description {
  if (error instanceof TooLarge) return [...headings.limit, sentence(error.message)];
  if (!(error instanceof Crash)) return ["Could not start", "warn", sentence(error.message)];
  if (error.isStackOverflow) {
    return [
      ...headings.limit,
      "This nests more deeply than the browser's stack allows. The mlirplay command goes deeper.",
    ];
  }
  const advice = "Your text is intact, and Share gives a link that reproduces this.";
  return [...headings["internal-error"], `The engine crashed: ${error.message}. ${advice}`];
}

function describe(now: Activity, shown?: Result): Description {
  if (shown) return [...headings[shown.verdict], shown.summary];
  switch (now.is) {
    case "failed":
      return describeFailure(now.error);
    case "stopped":
      return ["Stopped", "plain", "Nothing was checked. Edit the input, or run it again."];
    case "loading":
      return [
        "Loading the engine",
        "plain",
        "It is downloaded once, and nothing that you paste leaves this browser.",
      ];
    default:
      return ["Working", "plain", "The passes and the program are running."];
  }
}

/** What the summary leaves out: advice, and the lesser findings. */
function Details({ findings, verdict }: Result) {
  const { notes = [], difference } = (verdict !== "ok" && findings[0]) || {};
  const advice: Remark[] = notes.filter((note) => !note.line && !note.afterLine);
  if (difference) advice.unshift({ message: difference });
  const remarks = [...advice, ...findings.slice(verdict === "ok" ? 0 : 1)];
  if (remarks.length === 0) return null;
  return (
    <ul>
      {remarks.map(({ message, line, afterLine }) => (
        <li key={message}>
          {sentence(message)} <LineLink line={line} afterLine={afterLine} />
        </li>
      ))}
    </ul>
  );
}

function Download() {
  return <progress aria-label="Download of the engine" value={downloaded.value} />;
}

export function VerdictBar() {
  const shown = result.value;
  const [heading, tone, text] = describe(activity.value, shown);
  return (
    <section
      class={`verdict ${tone}`}
      aria-label="Verdict"
      data-verdict={shown?.verdict}
      data-current={isCurrent.value}
    >
      <span class="badge">
        <Icon name={icons[tone]} />
      </span>
      <div class="words" aria-busy={activity.value.is === "working"}>
        <div role="status">
          <h2>
            {heading}{" "}
            <LineLink
              line={shown?.line}
              afterLine={shown?.verdict === "ok" ? 0 : shown?.findings[0]?.afterLine}
            />
          </h2>
          <p>{text}</p>
        </div>
        {shown && <Details {...shown} />}
        <ReduceProgress />
      </div>
      {activity.value.is === "loading" ? <Download /> : <RunControl />}
    </section>
  );
}
