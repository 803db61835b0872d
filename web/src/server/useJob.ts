import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { type Jobs, request, type Server } from "./api.ts";

interface JobState<Reply> {
  isRunning?: boolean;
  reply?: Reply;
  error?: string;
}

/** One job at a time. It is killed when it is replaced, stopped, or no longer on the screen. */
export function useJob<Kind extends keyof Jobs>(server: Server, kind: Kind) {
  type Reply = ReturnType<Jobs[Kind]>;
  const state = useSignal<JobState<Reply>>({});
  const running = useRef<AbortController>(null);
  const stop = () => {
    running.current?.abort();
    state.value = {};
  };
  useEffect(() => () => running.current?.abort(), []);
  const start = async (order: Parameters<Jobs[Kind]>[0]): Promise<Reply | undefined> => {
    stop();
    running.current = new AbortController();
    const { signal } = running.current;
    state.value = { isRunning: true };
    const ended: JobState<Reply> = await request<Reply>(server, kind, {
      method: "POST",
      body: JSON.stringify(order),
      signal,
    }).then(
      (reply) => ({ reply }),
      (error: Error) => ({ error: error.message }),
    );
    if (signal.aborted) return undefined;
    state.value = ended;
    return ended.reply;
  };
  return { ...state.value, start, stop };
}
