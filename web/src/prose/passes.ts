/** Why each pass of the stock lowering is needed. Code goes between backticks. */
export const loweringReasons: Record<string, string> = {
  "tosa-to-scf": "TOSA has its own `if` and `while`, and later passes know only those of `scf`.",
  "tosa-to-linalg-named":
    "Convolutions, pools and matrix products have named linalg ops, which say how to loop.",
  "tosa-to-linalg": "A TOSA op says what to compute. A linalg op adds the loops and the work on one element.",
  "tosa-to-arith": "TOSA's constants and its rescaling step are plain arithmetic, which linalg leaves alone.",
  "tosa-to-tensor":
    "Reshapes, slices and pads only move data, so they become `tensor` ops and need no loops yet.",
  "convert-elementwise-to-linalg":
    "Arithmetic on whole tensors cannot be bufferized until it is written as loops.",
  "convert-tensor-to-linalg": "Padding has to be spelt out as a fill and a copy.",
  "lower-vector-mask": "A mask around a vector op has to become an operand of that op.",
  "one-shot-bufferize": "LLVM has no tensors. Each one gets memory, which is reused where that is safe.",
  "convert-bufferization-to-memref": "Clones of buffers have to become an allocation and a copy.",
  "convert-linalg-to-loops":
    "The loops that a linalg op implies have to be written out, with loads and stores.",
  "scf-forall-to-for": "On one thread, a parallel loop runs as an ordinary one.",
  "lower-vector-multi-reduction": "LLVM reduces only vectors of one dimension.",
  "convert-vector-to-scf": "LLVM's vectors have one dimension, so larger transfers and prints become loops.",
  "expand-realloc": "Growing a buffer is an allocation, a copy and a free.",
  "expand-strided-metadata": "A view of a buffer has to become arithmetic on its offset, sizes and strides.",
  "affine-expand-index-ops": "Splitting and joining indices has to become division and multiplication.",
  "lower-affine": "Affine maps serve analysis. To run, they become arithmetic and `scf` loops.",
  "convert-scf-to-cf": "LLVM has no nested regions, only blocks and branches.",
  "convert-complex-to-standard": "LLVM has no complex arithmetic, so it is done on the two parts.",
  "arith-expand": "A few ops, such as division that rounds up, have no LLVM instruction.",
  "convert-vector-to-llvm": "Vector ops become LLVM's vector instructions and intrinsics.",
  "convert-math-to-llvm": "Most maths functions are LLVM intrinsics.",
  "convert-math-to-libm": "The remaining maths functions are calls into the C library.",
  "convert-to-llvm":
    "What is left maps closely onto LLVM: `index` becomes `i64`, and a memref a struct of pointers and sizes.",
  "reconcile-unrealized-casts":
    "Each conversion left casts at its borders. Now that both sides agree, they cancel.",
};
