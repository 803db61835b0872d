import { sentence } from "../state/notice.ts";
import type { Offer } from "./api.ts";

export function Missing({ error = "", hint }: Offer) {
  return (
    <p class="muted">
      {sentence(error)} {hint && sentence(hint)}
    </p>
  );
}

export function Problem({ error }: { error?: string }) {
  return error ? (
    <p class="problem bad" role="status">
      {sentence(error)}
    </p>
  ) : null;
}

interface JobButtonProps {
  label: string;
  job: { isRunning?: boolean; stop(): void };
  onStart(): void;
}

export function JobButton({ label, job, onStart }: JobButtonProps) {
  return (
    <>
      {job.isRunning && <progress aria-label={label} />}
      <button type="button" onClick={job.isRunning ? job.stop : onStart}>
        {job.isRunning ? "Stop" : label}
      </button>
    </>
  );
}
