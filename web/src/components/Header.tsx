import { useRef } from "preact/hooks";
import { examples } from "../examples.ts";
import logo from "../logo.svg";
import { ServerDialog } from "../server/ServerDialog.tsx";
import { openFile, openText, replace } from "../state/document.ts";
import { share } from "../state/persistence.ts";
import { Exporter } from "./Exporter.tsx";
import { Icon } from "./Icon.tsx";

function openExample(menu: HTMLSelectElement): void {
  const example = examples[menu.value];
  if (typeof example === "string") void openText(example, "the example");
  else if (example) replace(example, "Opened the example.");
  menu.value = "";
}

function openPicked(picker: HTMLInputElement): void {
  const file = picker.files?.[0];
  if (file) void openFile(file);
  picker.value = "";
}

export function Header() {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <header class="masthead">
      <img src={logo} alt="" width="26" height="26" />
      <h1>mlirplay</h1>
      <p>MLIR 22 in your browser. Paste a bug report anywhere.</p>
      <select aria-label="Examples" onChange={(event) => openExample(event.currentTarget)}>
        <option value="" hidden>
          Examples
        </option>
        {Object.keys(examples).map((title) => (
          <option key={title}>{title}</option>
        ))}
      </select>
      <input ref={picker} type="file" hidden onChange={(event) => openPicked(event.currentTarget)} />
      <button type="button" aria-label="Open a file" onClick={() => picker.current?.click()}>
        <Icon name="open" />
        <span class="wide-only">Open</span>
      </button>
      <ServerDialog />
      <Exporter />
      <button type="button" class="primary" aria-label="Share" onClick={() => share()}>
        <Icon name="link" />
        <span class="wide-only">Share</span>
      </button>
    </header>
  );
}
