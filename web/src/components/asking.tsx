// Components whose code, or whose contents, come later.
import { useSignal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import type { Calls } from "../engine/protocol.ts";
import { activity, analysis, ask, isCurrent } from "../state/analysis.ts";
import { sentence } from "../state/notice.ts";

interface Later<Value> {
  value?: Value;
  refusal?: string;
}

/** The last value stays until the next one comes. */
function useLater<Value>(get: () => Promise<Value | undefined>, inputs: unknown[]): Later<Value> {
  const later = useSignal<Later<Value>>({});
  useEffect(() => {
    let wanted = true;
    const settle = (outcome: Later<Value>) => {
      if (wanted) later.value = outcome;
    };
    get().then(
      (value) => value !== undefined && settle({ value }),
      (error: Error) => settle({ refusal: sentence(error.message) }),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return later.value;
}

/** Asks the engine about the present result, and again when that changes. */
export function useAnswer<Name extends keyof Calls>(call: Name, args: Parameters<Calls[Name]>[0]) {
  return useLater(() => ask(call, args), [call, JSON.stringify(args), analysis.value, isCurrent.value]);
}

export function Waiting({ refusal }: { refusal?: string }) {
  const isHalted = activity.value.is === "stopped" || activity.value.is === "failed";
  return <p class="absence">{refusal ?? (isHalted ? "There is no result to show." : "Working…")}</p>;
}

/** Returns a component that is downloaded when it is first shown. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  return (props: Props) => {
    const { value: Loaded, refusal } = useLater(load, []);
    if (Loaded) return <Loaded {...props} />;
    return (
      <Waiting refusal={refusal && "This part of the page could not be downloaded. Reload to try again."} />
    );
  };
}
