import type { RunStatus, Stage } from "../engine/protocol.ts";
import type { IconName } from "./Icon.tsx";

interface Status {
  words: string;
  tone: "good" | "bad" | "warn" | "plain";
  icon: IconName;
}

export const runStatuses: Record<RunStatus, Status> = {
  ran: { words: "ran", tone: "good", icon: "check" },
  same: { words: "same output", tone: "good", icon: "check" },
  close: { words: "rounds differently", tone: "warn", icon: "approximate" },
  differs: { words: "output differs", tone: "bad", icon: "cross" },
  undefined: { words: "undefined behaviour", tone: "bad", icon: "alert" },
  "not-checked": { words: "not checked", tone: "plain", icon: "dash" },
};

/** Sums up a stage: how its pass went, and then how its run did. */
export function statusOf({ status, ops, run }: Stage): Status {
  switch (status) {
    case "failed":
      return { words: "failed", tone: "bad", icon: "cross" };
    case "unsupported":
      return { words: "unsupported", tone: "warn", icon: "alert" };
    case "unreadable":
      return { words: "cannot be read", tone: "warn", icon: "alert" };
    case "not-reached":
      return { words: "not reached", tone: "plain", icon: "dot" };
    case "translated":
      return { words: "no longer MLIR", tone: "plain", icon: "forward" };
    case "unchanged":
      return { words: "no change", tone: "plain", icon: "dash" };
  }
  const size = ops === 1 ? "1 op" : `${ops.toLocaleString("en")} ops`;
  if (!run) return { words: size, tone: "good", icon: "dot" };
  return { ...runStatuses[run.status], words: `${size} · ${runStatuses[run.status].words}` };
}

export function branchName({ branch }: Stage): string {
  return branch
    ? { against: "Second pipeline", reported: "As reported", translated: "Translated" }[branch]
    : "Pipeline";
}

export function titleOf(stage: Stage | undefined, index: number): string {
  if (stage?.branch === "translated") return stage.name;
  return index === 0 || !stage ? "The input" : `${branchName(stage)}, after ${stage.name}`;
}
