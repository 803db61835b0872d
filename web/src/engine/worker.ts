// Runs the Go engine. The first message is the compiled module, and the rest are calls.
import "go-runtime";
import type { Reply, Request } from "./protocol.ts";

declare const Go: new () => {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
};

/** Package wasm defines this. It returns JSON, or nothing if the engine has died. */
declare function mlirplay(call: string, args: string, tell: (json: string) => void): string | undefined;

const reply = (message: Reply) => postMessage(message);

const tableUrls = import.meta.glob<string>("./*.ods", {
  base: "../../../core/ods/table/more",
  query: "?url",
  import: "default",
  eager: true,
});

/** The engine calls this for the table of a dialect that it does not carry. The parser is waiting, so it blocks. */
function fetchTable(name: string): string {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", tableUrls[`./${name}`] ?? name, false);
    request.send();
    if (request.status === 200) return request.responseText;
  } catch {
    // The server cannot be reached, which is reported below.
  }
  reply({ unloaded: `the definitions of the '${name.replace(".ods", "")}' dialect could not be downloaded` });
  return "";
}

async function start(module: WebAssembly.Module): Promise<void> {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  // The benchmark watches the memory.
  Object.assign(self, { fetchTable, engineMemory: instance.exports.mem });
  void go.run(instance);
}

let started: Promise<void> | undefined;

self.onmessage = async ({ data }: MessageEvent<Request>) => {
  if (!("call" in data)) {
    started = start(data);
    return;
  }
  try {
    await started;
    const json = mlirplay(data.call, data.args, (news) => reply(JSON.parse(news)));
    reply(json ? JSON.parse(json) : { crash: "it ran out of memory or stack" });
  } catch (error) {
    reply({ crash: String(error) });
  }
};
