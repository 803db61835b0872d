// The editors' look. Colours come from styles/tokens.css, so one theme serves light and dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const highlighting = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: tags.keyword, color: "var(--syntax-op)", fontWeight: "500" },
  { tag: tags.variableName, color: "var(--syntax-value)" },
  { tag: tags.typeName, color: "var(--syntax-type)" },
  { tag: [tags.number, tags.atom], color: "var(--syntax-number)" },
  { tag: tags.string, color: "var(--syntax-string)" },
  { tag: tags.labelName, color: "var(--text)", fontWeight: "600" },
  { tag: [tags.propertyName, tags.punctuation], color: "var(--muted)" },
]);

const look = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", color: "var(--text)", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    fontFamily: "var(--mono)",
    lineHeight: "1.6",
    fontVariantLigatures: "none",
    scrollbarWidth: "thin",
  },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 12px" },
  ".cm-placeholder": { color: "var(--faint)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 5px 0 10px", minWidth: "34px" },
  "&.cm-focused .cm-matchingBracket, .cm-selectionMatch": { background: "var(--accent-wash)" },
  ".cm-specialChar": { color: "var(--bad)" },
  ".cm-panels": { background: "var(--ground)", color: "var(--text)", borderColor: "var(--line)" },
  ".cm-textfield, .cm-button": {
    background: "var(--surface)",
    color: "var(--text)",
    border: "1px solid var(--line)",
    borderRadius: "4px",
  },
  ".cm-searchMatch": { background: "var(--warn-wash)", outline: "1px solid var(--warn)" },

  ".cm-faultLine": { background: "var(--bad-wash)" },
  ".cm-repairedLine": { boxShadow: "inset 2px 0 var(--warn)" },
  ".cm-fault": {
    textDecoration: "underline wavy var(--bad)",
    textUnderlineOffset: "4px",
    textDecorationSkipInk: "none",
  },
  ".cm-remark": { padding: "4px 12px 8px" },
  ".cm-remark > div": {
    padding: "6px 10px",
    borderLeft: "3px solid var(--accent)",
    borderRadius: "0 6px 6px 0",
    background: "var(--accent-wash)",
    fontFamily: "var(--sans)",
    fontSize: "13px",
    lineHeight: "1.45",
    whiteSpace: "pre-wrap",
    overflowWrap: "anywhere",
  },
  ".cm-remark-fault > div": { borderColor: "var(--bad)", background: "var(--bad-wash)" },

  "&.cm-merge-b .cm-changedLine": { background: "var(--good-wash)" },
  "&.cm-merge-b .cm-faultLine": { background: "var(--warn-wash)", boxShadow: "inset 3px 0 var(--bad)" },
  "&.cm-merge-b .cm-changedText, &.cm-merge-b .cm-deletedText": { background: "none" },
  ".cm-deletedChunk": { background: "var(--bad-wash)", padding: "0 12px 0 0" },
  ".cm-insertedLine, .cm-deletedLine, .cm-deletedLine del": { textDecoration: "none" },
  ".cm-changeGutter": { width: "6px", paddingLeft: "4px" },
  "&.cm-merge-b .cm-changedLineGutter": { background: "var(--good)" },
  ".cm-deletedLineGutter": { background: "var(--bad)" },
  ".cm-broughtLine": { background: "var(--good-wash)" },
  ".cm-retiredLine": { textDecoration: "line-through var(--bad)" },
  "&.cm-editor .cm-content .cm-trailLine": {
    background: "var(--trail)",
    boxShadow: "inset 3px 0 var(--warn)",
  },
  ".cm-collapsedLines": { background: "var(--ground)", color: "var(--muted)", fontFamily: "var(--sans)" },
});

export const theme = [look, syntaxHighlighting(highlighting)];
