// The two ways in which the page is served.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { command, siteDir } from "../../scripts/product.ts";

export interface Host {
  url: string;
  close(): void;
}

/** `pairings` has the pairing link of the server's own page, and then of each --pair. */
export async function mlirplayServe(...flags: string[]): Promise<Host & { pairings: string[] }> {
  const server = spawn(command, ["serve", "--addr", "127.0.0.1:0", ...flags]);
  const [said] = await once(server.stdout, "data");
  const [url = "", ...pairings] = String(said).match(/http\S+/g) ?? [];
  return { url, pairings, close: () => server.kill() };
}

/** A file host that serves dist/site below a path, compresses nothing, and has not heard of WebAssembly. */
export async function plainHost(
  amend = (_name: string, data: Buffer): Buffer | string => data,
): Promise<Host> {
  const base = "/some/path/";
  const types: Record<string, string> = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const server = createServer(async ({ url = "" }, response) => {
    const name = url.startsWith(base) ? url.slice(base.length).split("?")[0] || "index.html" : "absent";
    const data = await readFile(join(siteDir, name)).catch(() => undefined);
    response.writeHead(data ? 200 : 404, {
      "Content-Type": types[extname(name)] ?? "application/octet-stream",
    });
    response.end(data && amend(name, data));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    close: () => server.close().closeAllConnections(),
  };
}
