// Which function runs, and on what.
import { computed } from "@preact/signals";
import type { Argument } from "../engine/protocol.ts";
import { clerk } from "../engine/thread.ts";
import { result } from "./analysis.ts";
import { currentState, edit, input, replace } from "./document.ts";
import { reportingErrors } from "./notice.ts";

/** An array is kept as a literal, which takes two characters for each byte. */
const maxArrayBytes = 8 << 20;

/** The types of the parameters of the function that runs. */
export const params = computed(
  () => result.value?.functions?.find(({ name }) => name === result.value?.entry)?.params ?? [],
);

export function chooseFunction(name: string): void {
  const change = { function: name || undefined, args: undefined };
  if (input.value?.args?.some(({ literal }) => literal)) {
    replace({ ...currentState(), ...change }, "Cleared the other function's arguments.");
  } else {
    edit(change);
  }
}

export function giveArgument(index: number, argument: Argument): void {
  const given = input.value?.args ?? [];
  edit({
    function: result.value?.entry,
    args: params.value.map((_, i) => (i === index ? argument : (given[i] ?? { literal: "" }))),
  });
}

export function reseed(): void {
  edit({ seed: (input.value?.seed ?? 0) + 1 });
}

function inBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export const giveArray = reportingErrors(async (index: number, file: File) => {
  if (file.size > maxArrayBytes)
    throw new Error(
      `the page takes arrays of up to ${maxArrayBytes >> 20} MB; 'mlirplay run --arg' takes more`,
    );
  giveArgument(index, await clerk.call("array", { name: file.name, data: await inBase64(file) }));
});
