import { tooltips } from "@codemirror/view";

const parent = Object.assign(document.createElement("aside"), { ariaLabel: "Help in the editors" });

/** Puts tooltips and completions outside the editor, since the page's styles do not reach into its shadow root. */
export const popups = tooltips({ parent: document.body.appendChild(parent) });
