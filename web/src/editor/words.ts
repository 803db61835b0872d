// Finds the name under the pointer or the cursor. The engine says what it means.
import type { Text } from "@codemirror/state";
import type { Place } from "../engine/exploring.ts";

/** No name is longer, but a line may hold a model's weights. */
const reach = 200;

export interface Word {
  name: string;
  from: number;
  place: Place;
}

export function placeAt(doc: Text, position: number, stage: number): Place {
  const line = doc.lineAt(position);
  return { stage, line: line.number, column: [...doc.sliceString(line.from, position)].length + 1 };
}

export function wordAt(doc: Text, position: number, stage: number): Word | undefined {
  const line = doc.lineAt(position);
  const start = Math.max(line.from, position - reach);
  const near = doc.sliceString(start, Math.min(line.to, position + reach));
  const found = [...near.matchAll(/%[\w$.-]+(?:#\d+)?|[@^#!]?[\w$.]+/g)].find(
    (each) => start + each.index <= position && position <= start + each.index + each[0].length,
  );
  if (!found) return undefined;
  const from = start + found.index;
  return { name: found[0], from, place: placeAt(doc, from, stage) };
}
