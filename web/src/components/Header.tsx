import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { examples } from "../examples.ts";
import logo from "../logo.svg";
import { ServerDialog } from "../server/ServerDialog.tsx";
import { openFile, openText, replace } from "../state/document.ts";
import { isEmbedded } from "../state/hosting.ts";
import { share } from "../state/persistence.ts";
import { onDemand } from "./asking.tsx";
import { Exporter } from "./Exporter.tsx";
import { Icon } from "./Icon.tsx";
import { Sheet } from "./Sheet.tsx";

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

const LessonList = onDemand(async () => (await import("./Lessons.tsx")).LessonList);

function LessonsButton() {
  const isOpen = useSignal(false);
  const toggle = () => {
    isOpen.value = !isOpen.value;
  };
  return (
    <>
      <button type="button" class="first" onClick={toggle}>
        Lessons
      </button>
      {isOpen.value && (
        <Sheet title="Lessons" onClose={toggle}>
          {(close) => <LessonList close={close} />}
        </Sheet>
      )}
    </>
  );
}

export function Header() {
  return (
    <header class="masthead">
      <img src={logo} alt="" width="26" height="26" />
      <h1>mlirplay</h1>
      {isEmbedded ? (
        <a class="first" href={location.pathname + location.hash} target="_blank" rel="noreferrer">
          Open in a new tab
        </a>
      ) : (
        <Actions />
      )}
    </header>
  );
}

function Actions() {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <p>MLIR 22 in your browser. Paste a bug report anywhere.</p>
      <LessonsButton />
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
    </>
  );
}
