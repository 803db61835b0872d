// Which server this page uses. Nothing here is called until the user asks.
import { signal } from "@preact/signals";
import { notify } from "../state/notice.ts";
import { type Capabilities, candidates, pairWith, request, type Server } from "./api.ts";

export interface Connection extends Capabilities {
  server: Server;
}

/** Undefined until it has been looked for, and null if there is none. */
export const connection = signal<Connection | null>();

/** Asks what the servers have, which sends nothing of the document. */
export async function connect(): Promise<Connection | null> {
  let found: Connection | null = null;
  for (const server of candidates()) {
    const has = await request<Capabilities>(server, "capabilities").catch(() => undefined);
    if (has?.mode) found = { ...has, server };
    if (found?.links) break;
  }
  connection.value = found;
  return found;
}

/** Takes a pairing link out of the address bar, so that it is neither shared nor read as a permalink. */
export function watchPairing(): void {
  const take = () => {
    if (!pairWith(location.hash)) return;
    history.replaceState(null, "", location.pathname + location.search);
    notify("Paired. Server now offers this machine's mlir-opt and engines.");
  };
  take();
  addEventListener("hashchange", take);
}
