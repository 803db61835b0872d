import { render } from "preact";
import { App } from "./components/App.tsx";
import { watchDocument } from "./state/analysis.ts";
import { restore } from "./state/persistence.ts";

restore();
watchDocument();
render(<App />, document.getElementById("app") as HTMLElement);
