import { signal } from "@preact/signals";
import gzipUrl from "../../generated/engine.bin?url";
import wasmUrl from "../../generated/engine.wasm?url";

declare const ENGINE_BYTES: number;

/** How much of the engine has arrived, from 0 to 1. */
export const downloaded = signal(0);

async function bodyOf(url: string): Promise<ReadableStream<Uint8Array<ArrayBuffer>>> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  return response.body;
}

/** Where the host sends .wasm uncompressed, we fetch a gzipped copy and unpack it here. */
async function engineBytes(): Promise<ReadableStream<Uint8Array>> {
  const { headers } = await fetch(wasmUrl, { method: "HEAD" });
  if (headers.has("Content-Encoding")) return bodyOf(wasmUrl);
  return (await bodyOf(gzipUrl)).pipeThrough(new DecompressionStream("gzip"));
}

async function compile(): Promise<WebAssembly.Module> {
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      received += chunk.length;
      downloaded.value = Math.floor((100 * received) / ENGINE_BYTES) / 100;
      output.enqueue(chunk);
    },
  });
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response((await engineBytes()).pipeThrough(counter), { headers }));
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** Downloads and compiles the engine once. After a failure, the next call tries again. */
export function engineModule(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((error: Error) => {
    compiled = undefined;
    throw new Error(`the engine could not be loaded: ${error.message}`);
  });
  return compiled;
}
