// Where the page finds itself: in someone's frame, or without a network.

/** An embedded page neither reads nor writes the draft, and keeps no offline copy. */
export const isEmbedded = new URLSearchParams(location.search).has("embed");

/** Browsers offer service workers only over HTTPS and on localhost, and may refuse them. The page works without. */
export function keepOfflineCopy(): void {
  if (!isEmbedded) navigator.serviceWorker?.register("./offline.js").catch(() => {});
}
