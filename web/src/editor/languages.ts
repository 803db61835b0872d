// Highlighting only. The engine does all the parsing.
import { StreamLanguage, type StringStream } from "@codemirror/language";

const builtinType =
  /^(?:[su]?i\d+|bf16|tf32|f\d+(?:E\d+M\d+\w*)?|index|none|tensor|memref|vector|complex|tuple)$/;

function mlirWord(word: string, stream: StringStream): string | null {
  if (builtinType.test(word)) return "typeName";
  if (stream.match(/^\s*=(?!=)/, false)) return "propertyName";
  if (word.includes(".") || /^(?:module|return|call)$/.test(word)) return "keyword";
  return /^(?:true|false|dense|array|affine_map|affine_set|strided|loc)$/.test(word) ? "atom" : null;
}

export const mlir = StreamLanguage.define({
  name: "mlir",
  languageData: { commentTokens: { line: "//" } },
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^"[\w$]+\.[\w$.]+"(?=\()/)) return "keyword";
    if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return "string";
    if (stream.match(/^%[\w$.#-]+/)) return "variableName";
    if (stream.match(/^[@^][\w$.]+/)) return "labelName";
    if (stream.match(/^#[\w$.]+/)) return "atom";
    if (stream.match(/^![\w$.]+/)) return "typeName";
    if (stream.match(/^0x[\dA-Fa-f]+\b/)) return "number";
    if (stream.match(/^(?:(?:\d+|[?*]|\[\d+\])x)+/)) return "typeName";
    if (stream.match(/^-?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?/)) return "number";
    if (stream.match(/^[A-Za-z_][\w$.]*/)) return mlirWord(stream.current(), stream);
    stream.next();
    return "punctuation";
  },
});

export const command = StreamLanguage.define({
  name: "command",
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^mlir-[\w-]+(?=\s|$)/)) return "labelName";
    if (stream.match(/^--?[A-Za-z][\w-]*/)) return "keyword";
    if (stream.match(/^[\w.%/-]+/)) return "string";
    stream.next();
    return "punctuation";
  },
});

/** LLVM IR, and the words of a SPIR-V binary. */
export const llvm = StreamLanguage.define({
  name: "llvm",
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^;.*/)) return "comment";
    if (stream.match(/^c?"[^"]*"?/)) return "string";
    if (stream.match(/^%[\w$.-]+/)) return "variableName";
    if (stream.match(/^(?:@[\w$.]+|[\w.]+:)/)) return "labelName";
    if (stream.match(/^-?\d[\w.+-]*/)) return "number";
    if (stream.match(/^(?:i\d+|ptr|void|half|bfloat|float|double|label|x)\b/)) return "typeName";
    if (stream.match(/^[a-z]\w*/)) return "keyword";
    stream.next();
    return "punctuation";
  },
});
