import { duration } from "../components/format.ts";
import { runStatuses, titleOf } from "../components/stageStatus.ts";
import type { Input } from "../engine/protocol.ts";
import { result, stageIndex } from "../state/analysis.ts";
import { sentence } from "../state/notice.ts";
import type { Offer, Server, Timed } from "./api.ts";
import { JobButton, Missing, Problem } from "./parts.tsx";
import { useJob } from "./useJob.ts";

const longestShown = 20_000;

function Side({ name, status, output, message, milliseconds }: Timed & { name: string }) {
  const { tone, words } = runStatuses[status];
  return (
    <figure aria-label={name}>
      <figcaption>
        {name} <span class="muted">{duration(milliseconds)}</span> <span class={`pill ${tone}`}>{words}</span>
      </figcaption>
      {output && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        <pre tabIndex={0}>{output.length > longestShown ? `${output.slice(0, longestShown)}…` : output}</pre>
      )}
      {message && <p>{sentence(message)}</p>}
    </figure>
  );
}

function Engine({ server, offer, input }: { server: Server; offer: Offer; input: Input }) {
  const job = useJob(server, "run");
  const start = () => job.start({ input, engine: offer.name, stage: stageIndex.value });
  return (
    <li>
      <div class="line">
        <h4>{offer.name}</h4>
        {offer.error ? <Missing {...offer} /> : <p class="muted">{offer.detail}</p>}
        {!offer.error && <JobButton label={`Run on ${offer.name}`} job={job} onStart={start} />}
      </div>
      {job.reply && (
        <div class="pair">
          <Side name="interpreter" {...job.reply.interpreter} />
          <Side name={offer.name} {...job.reply.engine} />
        </div>
      )}
      <Problem error={job.error} />
    </li>
  );
}

/** The stage on show, on each of the server's engines. */
export function Engines({ server, offers, input }: { server: Server; offers: Offer[]; input: Input }) {
  const stage = stageIndex.value;
  return (
    <section aria-label="Engines">
      <h3>Native engines</h3>
      <p class="muted">
        They run the stage on show ({titleOf(result.value?.stages[stage], stage).toLowerCase()}). Times
        include compiling.
      </p>
      <ul>
        {offers.map((offer) => (
          <Engine key={offer.name} server={server} offer={offer} input={input} />
        ))}
      </ul>
    </section>
  );
}
