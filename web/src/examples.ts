import attentionIr from "../examples/attention.mlir?raw";
import bufferIr from "../examples/buffer.mlir?raw";
import cnnIr from "../examples/cnn.mlir?raw";
import foldIr from "../examples/fold.mlir?raw";
import gpuAddIr from "../examples/gpu_add.mlir?raw";
import gpuExpIr from "../examples/gpu_exp.mlir?raw";
import gpuMatmulIr from "../examples/gpu_matmul.mlir?raw";
import gpuReduceIr from "../examples/gpu_reduce.mlir?raw";
import gpuTosaIr from "../examples/gpu_tosa.mlir?raw";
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

const outline = "gpu-launch-sink-index-computations,gpu-kernel-outlining";
const toNvvm = `mlir-opt --pass-pipeline='builtin.module(${outline},gpu.module(convert-scf-to-cf,convert-gpu-to-nvvm,reconcile-unrealized-casts))'`;
const toSpirv =
  `mlir-opt --pass-pipeline='builtin.module(${outline},spirv-attach-target{ver=v1.3 caps=Shader exts=SPV_KHR_storage_buffer_storage_class},` +
  "convert-gpu-to-spirv,spirv.module(spirv-lower-abi-attrs,spirv-update-vce))'";
const tosaToKernels =
  `${tosaToLinalg}\n| mlir-opt --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-parallel-loops` +
  " --gpu-map-parallel-loops --convert-parallel-loops-to-gpu --lower-affine --canonicalize --gpu-kernel-outlining";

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
  "GPU: adding vectors": { ir: gpuAddIr, pipeline: toSpirv, stage: 0 },
  "GPU: a matmul in shared memory": { ir: gpuMatmulIr, pipeline: toNvvm, stage: 0 },
  "GPU: a reduction": { ir: gpuReduceIr, pipeline: toNvvm, stage: 0 },
  "GPU: a sigmoid": { ir: gpuExpIr, pipeline: toNvvm, stage: 0 },
  "GPU: TOSA down to kernels": { ir: gpuTosaIr, pipeline: tosaToKernels },
};
