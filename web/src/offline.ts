// The service worker, which keeps a copy of the site. It is one file, with no imports.

/** The build defines this: a hash of the release, and its files. */
declare const RELEASE: { id: string; files: string[] };

interface Lasting extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: Lasting) => void): void;
};

const home = worker.registration.scope;
const family = `mlirplay ${home} `;
const cacheName = family + RELEASE.id;

const kept = (url: string) => caches.match(url, { ignoreVary: true });

/** Of the engine's two forms, it takes the one that engine/download.ts does. Dialect tables are kept once used. */
async function install(): Promise<void> {
  const { headers } = await fetch(RELEASE.files.find((name) => name.endsWith(".wasm")) ?? "", {
    method: "HEAD",
  });
  const unneeded = headers.has("Content-Encoding") ? /\.(?:bin|ods)$/ : /\.(?:wasm|ods)$/;
  const files = RELEASE.files.filter((name) => !unneeded.test(name));
  await (await caches.open(cacheName)).addAll([new Request(home, { cache: "no-cache" }), ...files]);
  await worker.skipWaiting();
}

/** The release before stays, for tabs that still run it. */
async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The network comes first, so that a new release shows at once. */
function page(request: Request): Promise<Response> {
  return fetch(request).catch(
    async () => (await caches.match(home, { cacheName, ignoreVary: true })) ?? Response.error(),
  );
}

/** An asset's name holds a hash of its contents, so a copy is never stale. */
async function asset(request: Request): Promise<Response> {
  const copy = await kept(request.url);
  if (request.method === "HEAD")
    return copy ? new Response(null, { headers: copy.headers }) : fetch(request).catch(() => new Response());
  if (copy) return copy;
  const response = await fetch(request);
  if (response.ok && request.url.endsWith(".ods"))
    await (await caches.open(cacheName)).put(request, response.clone());
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0] ?? "";
  if (address === home || address === `${home}index.html`) event.respondWith(page(event.request));
  else if (address.startsWith(`${home}assets/`)) event.respondWith(asset(event.request));
});
