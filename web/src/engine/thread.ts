import { engineModule } from "./download.ts";
import type { Calls, Reduced, Reply, Request } from "./protocol.ts";

/** The call was given up on purpose. */
export class Stopped extends Error {}

/** The engine said why it will not do this, and is ready for the next call. */
export class Refusal extends Error {}

/** The largest text that the engine is given. The command takes more. */
export const maxBytes = 32 << 20;

export class TooLarge extends Error {
  constructor(what = "the text") {
    super(`${what} is over the page's limit of ${maxBytes >> 20} MB; the mlirplay command takes more`);
  }
}

/** The engine died. Unless the browser's small stack ran out, that is a bug of ours. */
export class Crash extends Error {
  get isStackOverflow(): boolean {
    return /call stack|too much recursion/.test(this.message);
  }
}

interface Waiter {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** An instance of the engine in a worker, which starts on demand and answers calls in order. */
export class Thread {
  onProgress: (text: string) => void = () => {};
  onBest: (best: Reduced) => void = () => {};
  #worker: Worker | undefined;
  #waiting: Waiter[] = [];

  get isBusy(): boolean {
    return this.#waiting.length > 0;
  }

  async call<Name extends keyof Calls>(call: Name, args: Parameters<Calls[Name]>[0]) {
    if (Object.values(args).some((text) => typeof text === "string" && text.length > maxBytes))
      throw new TooLarge();
    const module = await engineModule();
    this.#worker ??= this.#spawn(module);
    this.#worker.postMessage({ call, args: JSON.stringify(args) } satisfies Request);
    return new Promise<ReturnType<Calls[Name]>>((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** Kills the worker. The next call starts another from the module, which stays compiled. */
  stop(reason: Error = new Stopped()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const waiter of this.#waiting.splice(0)) waiter.reject(reason);
  }

  #spawn(module: WebAssembly.Module): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = (event) => this.stop(new Crash(event.message ?? "its worker did not start"));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (worker !== this.#worker) return;
      if ("progress" in data) this.onProgress(data.progress);
      else if ("best" in data) this.onBest(data.best);
      else if ("crash" in data) this.stop(new Crash(data.crash));
      // The engine would remember the failure, so the next try gets a new one.
      else if ("unloaded" in data) this.stop(new Error(data.unloaded));
      else if ("refusal" in data) this.#waiting.shift()?.reject(new Refusal(data.refusal));
      else this.#waiting.shift()?.resolve(data.value);
    };
    worker.postMessage(module satisfies Request);
    return worker;
  }
}

/** Runs triage, which may take long and be killed. */
export const analyst = new Thread();

/** Reads reports and links, and so answers at once while the analyst is busy. */
export const clerk = new Thread();

/** Reduces a case, and lives no longer than that takes. */
export const reducer = new Thread();

/** Runs compiled programs, which only killing it can stop. */
export const sprinter = new Thread();
