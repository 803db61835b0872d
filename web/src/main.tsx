import { render } from "preact";
import { App } from "./components/App.tsx";
import { watchPairing } from "./server/connection.ts";
import { watchDocument } from "./state/analysis.ts";
import { restore } from "./state/persistence.ts";

watchPairing();
restore();
watchDocument();
render(<App />, document.getElementById("app") as HTMLElement);
