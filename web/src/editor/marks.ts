// Shows findings and repairs in place, in the IR editor.
import { type Extension, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Remark, Result } from "../engine/protocol.ts";

class RemarkWidget extends WidgetType {
  constructor(
    readonly message: string,
    readonly isFault: boolean,
  ) {
    super();
  }

  override eq(other: RemarkWidget): boolean {
    return other.message === this.message && other.isFault === this.isFault;
  }

  toDOM(): HTMLElement {
    const frame = document.createElement("div");
    frame.className = this.isFault ? "cm-remark cm-remark-fault" : "cm-remark";
    frame.appendChild(document.createElement("div")).textContent = this.message;
    return frame;
  }
}

/** Returns the editor's line for one of the engine's, which may count from further up a split file. */
export function lineOf(doc: Text, result: Result, line: number) {
  return doc.line(Math.max(1, Math.min(line - result.firstLine + 1, doc.lines)));
}

function markRemark(doc: Text, result: Result, remark: Remark, isFault: boolean): Range<Decoration>[] {
  if (!remark.line) return [];
  const line = lineOf(doc, result, remark.line);
  const widget = new RemarkWidget(remark.message, isFault);
  const marks = [Decoration.widget({ widget, block: true, side: 1 }).range(line.to)];
  if (!isFault) return marks;
  const from = Math.min(
    line.from + (remark.column ? remark.column - 1 : Math.max(0, line.text.search(/\S/))),
    line.to,
  );
  const length = /^(?:[%@#!^"]?[\w$.]+"?|.?)/.exec(doc.sliceString(from, line.to))?.[0].length;
  if (length) marks.push(Decoration.mark({ class: "cm-fault" }).range(from, from + length));
  return [...marks, Decoration.line({ class: "cm-faultLine" }).range(line.from)];
}

function decorate(doc: Text, result: Result): DecorationSet {
  const repaired = new Set(
    result.repairs.flatMap(({ line }) => (line ? lineOf(doc, result, line).from : [])),
  );
  const marks = [...repaired].map((from) => Decoration.line({ class: "cm-repairedLine" }).range(from));
  for (const finding of result.findings) {
    marks.push(...markRemark(doc, result, finding, finding.kind !== "note"));
    for (const note of finding.notes ?? []) marks.push(...markRemark(doc, result, note, false));
  }
  return Decoration.set(marks, true);
}

export const showResult = StateEffect.define<Result | undefined>();

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const shown = transaction.effects.find((effect) => effect.is(showResult));
    if (!shown) return marks.map(transaction.changes);
    return shown.value ? decorate(transaction.newDoc, shown.value) : Decoration.none;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Restates a result for the editor of the reported IR, so that its lines are the ones that get marked. */
export function asReported(result: Result): Result {
  const moved = <R extends Remark>(remark: R): R => ({
    ...remark,
    line: remark.afterLine,
    column: undefined,
  });
  const findings = result.findings.map((found) => ({ ...moved(found), notes: found.notes?.map(moved) }));
  return { ...result, findings, repairs: [], firstLine: 1, line: findings[0]?.line ?? 0 };
}

/** Gives a class to those of the lines that a text has. */
export function tint(doc: Text, lines: number[], className: string): DecorationSet {
  const mark = Decoration.line({ class: className });
  const present = [...new Set(lines)].filter((line) => line >= 1 && line <= doc.lines);
  return Decoration.set(
    present.map((line) => mark.range(doc.line(line).from)),
    true,
  );
}

export function tinted(lines: number[], className: string): Extension {
  return EditorView.decorations.compute(["doc"], ({ doc }) => tint(doc, lines, className));
}

/** Unlike scrollIntoView, this leaves the page, and so the verdict, where it is. */
export function centre(editor: EditorView, position: number): void {
  editor.requestMeasure({
    read: () => editor.lineBlockAt(position).top - editor.scrollDOM.clientHeight / 2,
    write: (top) => editor.scrollDOM.scrollTo({ top }),
  });
}
