import type { Lesson } from "./lesson.ts";

export const tosa: Lesson = {
  name: "tosa-to-linalg",
  title: "From TOSA to linalg",
  about: "How an op on whole tensors becomes a loop nest, and how to follow it there.",
  ir: `
func.func @main() -> tensor<2x3xi32> {
  %x = arith.constant dense<[[1, -8, 3], [-4, 5, -60]]> : tensor<2x3xi32>
  %bias = arith.constant dense<[[10, 20, 30]]> : tensor<1x3xi32>

  %sum = tosa.add %x, %bias
      : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %size = tosa.abs %sum : (tensor<2x3xi32>) -> tensor<2x3xi32>
  return %size : tensor<2x3xi32>
}
`,
  pipeline: "mlir-opt --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'",
  steps: [
    {
      stage: 0,
      text: "TOSA is where many neural networks enter MLIR. Its ops work on whole tensors and say nothing of loops: `tosa.add` repeats the one row of `%bias` to fit `%x`. The program has already run. Hover over `%sum` to see what it held.",
      shows: "tosa.add",
    },
    {
      stage: 1,
      text: "The pass has turned each op into a `linalg.generic`: a loop nest, with the work on one element in its region. Click `tosa.add` in the input to light up all that it became.",
      shows: "linalg.generic",
    },
    {
      stage: 1,
      text: "The repetition is now in the map `(d0, d1) -> (0, d1)`: whichever row is being computed, it reads row 0 of the bias. Each `tensor.empty` holds no data, and only gives a result its shape.",
      shows: "(d0, d1) -> (0, d1)",
    },
  ],
  task: {
    text: "There are two loop nests, with a whole tensor between them. Find the pass that makes them one: choose “What next?” under the input, and look for one that removes a `linalg.generic`.",
    change: ["(tosa-to-linalg))", "(tosa-to-linalg),linalg-fuse-elementwise-ops)"],
    answer:
      "`linalg-fuse-elementwise-ops` puts the addition and the absolute value, which is `max(x, 0 - x)`, into one region. The tensor between them is gone, and the result is the same.",
    shows: "return %1",
  },
};
