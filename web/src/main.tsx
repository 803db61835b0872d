import { render } from "preact";
import { App } from "./components/App.tsx";
import { watchPairing } from "./server/connection.ts";
import { analysis, watchDocument } from "./state/analysis.ts";
import { isEmbedded, keepOfflineCopy } from "./state/hosting.ts";
import { restore } from "./state/persistence.ts";
import { watchTrail } from "./state/trail.ts";

if (!isEmbedded) watchPairing();
restore();
watchDocument();
watchTrail();
// By the first verdict the engine is in the browser's cache, so the copy does not download it again.
const unwatch = analysis.subscribe((first) => {
  if (!first) return;
  unwatch();
  keepOfflineCopy();
});
render(<App />, document.getElementById("app") as HTMLElement);
