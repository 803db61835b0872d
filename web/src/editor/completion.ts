// Completes the names of ops, passes and options, from the engine's lists.
import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { clerk } from "../engine/thread.ts";
import { popups } from "./popups.ts";

const offer = (labels: string[] | null | undefined) => (labels ?? []).map((label) => ({ label }));

/** An op's name starts a line, or follows its results. */
const ops: CompletionSource = async (context) => {
  const typed = /^\s*(?:%[^=]*=\s*)?"?((?:([a-z_]\w*)\.[\w.]*)|[a-z_]*)$/.exec(
    context.matchBefore(/^.*/)?.text ?? "",
  );
  const [, word = "", dialect = ""] = typed ?? [];
  if (!typed || (!dialect && !context.explicit)) return null;
  const names = await clerk.call("ops", { name: dialect });
  return {
    from: context.pos - word.length,
    options: offer(names),
    validFor: dialect ? /^\w+\.[\w.]*$/ : /^\w*$/,
  };
};

const inOptions = [/--?([\w-]+)=(?:['"](?:[^'"]*\s)?)?([\w-]*)$/, /([\w-]+)\{(?:[^{}]*\s)?([\w-]*)$/];
const atPass = /(?:(?:^|\s)--?|[(,]\s*)((?:\w[\w-]*)?)$/;

const passes: CompletionSource = async ({ state, pos }) => {
  const before = state.sliceDoc(Math.max(0, pos - 500), pos);
  const known = await clerk.call("passes", {});
  const completing = (word: string, labels: string[] | null | undefined) => ({
    from: pos - word.length,
    options: offer(labels),
    validFor: /^\w[\w-]*$/,
  });
  for (const pattern of inOptions) {
    const [, pass = "", word = ""] = pattern.exec(before) ?? [];
    if (Object.hasOwn(known, pass)) return completing(word, known[pass]);
  }
  const word = atPass.exec(before)?.[1];
  return word === undefined ? null : completing(word, Object.keys(known));
};

const completion = (source: CompletionSource) => [
  autocompletion({ override: [source], icons: false, interactionDelay: 0 }),
  popups,
];

export const opCompletion = completion(ops);
export const passCompletion = completion(passes);
