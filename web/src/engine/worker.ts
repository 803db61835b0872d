// Runs the Go engine. The first message is the compiled module, and the rest are calls.
import "go-runtime";
import type { Reply, Request } from "./protocol.ts";

declare const Go: new () => {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
};

/** Package wasm defines this. It returns JSON, or nothing if the engine has died. */
declare function mlirplay(call: string, args: string, progress: (text: string) => void): string | undefined;

const reply = (message: Reply) => postMessage(message);

async function start(module: WebAssembly.Module): Promise<void> {
  const go = new Go();
  void go.run(await WebAssembly.instantiate(module, go.importObject));
}

let started: Promise<void> | undefined;

self.onmessage = async ({ data }: MessageEvent<Request>) => {
  if (!("call" in data)) {
    started = start(data);
    return;
  }
  try {
    await started;
    const json = mlirplay(data.call, data.args, (progress) => reply({ progress }));
    reply(json ? JSON.parse(json) : { crash: "it ran out of memory or stack" });
  } catch (error) {
    reply({ crash: String(error) });
  }
};
