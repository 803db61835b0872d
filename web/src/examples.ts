import attentionIr from "../examples/attention.mlir?raw";
import bufferIr from "../examples/buffer.mlir?raw";
import cnnIr from "../examples/cnn.mlir?raw";
import foldIr from "../examples/fold.mlir?raw";
import log from "../examples/miscompile.md?raw";
import report from "../examples/report.md?raw";
import tosaIr from "../examples/tosa.mlir?raw";
import type { State } from "./engine/protocol.ts";

export const firstExample: State = {
  ir: tosaIr,
  pipeline: [
    "mlir-opt --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'",
    "| mlir-opt --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops" +
      " --convert-scf-to-cf --convert-arith-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm" +
      " --convert-cf-to-llvm --reconcile-unrealized-casts",
  ].join("\n"),
  stage: 1,
  view: "diff",
};

const tosaToLinalg =
  "mlir-opt --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor),canonicalize)'";

/** A text is opened as if it had been pasted. */
export const examples: Record<string, State | string> = {
  "TOSA down to LLVM": firstExample,
  "A bug report in old syntax": report,
  "A log that shows a miscompilation": log,
  "A quantised CNN": { ir: cnnIr, pipeline: tosaToLinalg, stage: 0 },
  "Attention, with arguments to choose": {
    ir: attentionIr,
    pipeline: tosaToLinalg,
    function: "attend",
    args: [{ literal: "[[[4.0, 0.0, 0.0, 0.0], [0.0, 4.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]]]" }],
  },
  "A loop that overruns its buffer": { ir: bufferIr, pipeline: "mlir-opt --convert-scf-to-cf" },
  "Folding and common subexpressions": {
    ir: foldIr,
    pipeline: "mlir-opt --cse --canonicalize",
    view: "diff",
  },
};
