// The choice of a function to run, and of its arguments.
import { useRef } from "preact/hooks";
import { result } from "../state/analysis.ts";
import { chooseFunction, giveArgument, giveArray, params, reseed } from "../state/arguments.ts";
import { input } from "../state/document.ts";
import { Icon } from "./Icon.tsx";

export function FunctionChoice() {
  const { functions, entry = "" } = result.value ?? {};
  if (!functions) return null;
  return (
    <select
      aria-label="Function to run"
      value={entry}
      onChange={(event) => chooseFunction(event.currentTarget.value)}
    >
      {!entry && <option value="">Choose a function</option>}
      {functions.map(({ name }, i) => (
        <option key={i} value={name}>
          @{name}
        </option>
      ))}
    </select>
  );
}

export function SeedButton() {
  if (params.value.every((_, i) => input.value?.args?.[i]?.literal.trim())) return null;
  return (
    <button type="button" title={`The seed is ${input.value?.seed ?? 0}`} onClick={reseed}>
      Other values
    </button>
  );
}

function Parameter({ type, index }: { type: string; index: number }) {
  const picker = useRef<HTMLInputElement>(null);
  const { literal = "", file } = input.value?.args?.[index] ?? {};
  const name = `argument ${index + 1}`;
  const pick = (from: HTMLInputElement) => {
    const picked = from.files?.[0];
    if (picked) void giveArray(index, picked);
    from.value = "";
  };
  return (
    <>
      <span title={type}>{type}</span>
      <input
        type="text"
        aria-label={`Value of ${name}`}
        aria-invalid={result.value?.findings[0]?.argument === index + 1}
        placeholder="a literal, or leave it to be made up"
        spellcheck={false}
        readOnly={Boolean(file)}
        value={file ?? literal}
        onInput={(event) => giveArgument(index, { literal: event.currentTarget.value })}
      />
      <input ref={picker} type="file" accept=".npy" hidden onChange={(event) => pick(event.currentTarget)} />
      {file ? (
        <button
          type="button"
          aria-label={`Remove the file of ${name}`}
          onClick={() => giveArgument(index, { literal: "" })}
        >
          <Icon name="cross" />
        </button>
      ) : (
        <button
          type="button"
          aria-label={`Open a .npy file for ${name}`}
          onClick={() => picker.current?.click()}
        >
          .npy
        </button>
      )}
    </>
  );
}

export function Arguments() {
  if (params.value.length === 0) return null;
  return (
    <div class="arguments">
      {params.value.map((type, i) => (
        <Parameter key={i} type={type} index={i} />
      ))}
    </div>
  );
}
