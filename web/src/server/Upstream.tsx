import { useSignal } from "@preact/signals";
import { headings } from "../components/VerdictBar.tsx";
import type { Input } from "../engine/protocol.ts";
import { replace } from "../state/document.ts";
import { sentence } from "../state/notice.ts";
import type { Offer, Row, Server } from "./api.ts";
import { JobButton, Missing, Problem } from "./parts.tsx";
import { useJob } from "./useJob.ts";

/** That a tool finishes says nothing of what it made, so that is not shown as good. */
const outcomes = {
  passes: ["finishes", "plain"],
  rejects: ["rejects it", "warn"],
  crashes: ["crashes", "bad"],
  stopped: ["was stopped", "warn"],
};

function VersionRow({ path, version, assertions, outcome, upgraded, message, trace }: Row) {
  return (
    <tr>
      <th scope="row" title={path}>
        {version}
      </th>
      <td>
        <span class={`pill ${outcomes[outcome][1]}`}>{outcomes[outcome][0]}</span>
      </td>
      <td class="muted">
        assertions {assertions ? "on" : "off"}
        {upgraded && ", input upgraded"}
      </td>
      <td>
        {trace ? (
          <details>
            <summary>{message}</summary>
            <pre>{trace.join("\n")}</pre>
          </details>
        ) : (
          message
        )}
      </td>
    </tr>
  );
}

interface Props {
  server: Server;
  offers: Offer[];
  input: Input;
  close(): void;
}

/** The report on each installed mlir-opt, and our verdict on the stages of one. */
export function Upstream({ server, offers, input, close }: Props) {
  const [triage, reduce] = [useJob(server, "upstream"), useJob(server, "reduce")];
  const working = offers.filter((offer) => !offer.error);
  const tool = useSignal(working[0]?.name);
  const { reply } = triage;
  const open = (opened: Input, message: string) => {
    replace(opened, message);
    close();
  };
  const shrink = async () => {
    const best = await reduce.start({ input, tool: tool.value });
    if (best) open(best.input, `Reduced to ${best.size}, on mlir-opt. The page's own passes may not fail.`);
  };
  const choose = (name: string) => {
    tool.value = name;
    triage.stop();
    reduce.stop();
  };
  return (
    <section aria-label="Upstream">
      <div class="line">
        <h3>Real mlir-opt</h3>
        {tool.value && (
          <>
            <select aria-label="Build to blame" onChange={(event) => choose(event.currentTarget.value)}>
              {working.map(({ name, detail }) => (
                <option key={name} value={name}>
                  {detail} ({name})
                </option>
              ))}
            </select>
            <JobButton
              label="Run upstream"
              job={triage}
              onStart={() => triage.start({ input, tool: tool.value })}
            />
          </>
        )}
      </div>
      {offers.map((offer) => offer.error && <Missing key={offer.name} {...offer} />)}
      {tool.value && !reply && (
        <p class="muted">
          Each version runs the passes. Our interpreter judges the stages of the one chosen.
        </p>
      )}
      {reply && (
        <>
          <p role="status">
            <span class={`pill ${headings[reply.verdict][1]}`}>{headings[reply.verdict][0]}</span>{" "}
            {reply.summary}
          </p>
          {reply.findings[0]?.difference && <p class="muted">{sentence(reply.findings[0].difference)}</p>}
          <table aria-label="Versions">
            <tbody>
              {reply.upstream?.map((row) => (
                <VersionRow key={row.path} {...row} />
              ))}
            </tbody>
          </table>
          <div class="line">
            {reply.log && (
              <button
                type="button"
                onClick={() => open({ ...input, after: reply.log }, "Added upstream's stages.")}
              >
                Show its stages
              </button>
            )}
            {reply.reducible && <JobButton label="Reduce on upstream" job={reduce} onStart={shrink} />}
          </div>
        </>
      )}
      <Problem error={triage.error ?? reduce.error} />
    </section>
  );
}
