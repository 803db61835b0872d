import type { Lesson } from "./lesson.ts";

export const generic: Lesson = {
  name: "linalg-generic",
  title: "Reading linalg.generic",
  about: "Maps, iterators and a region: the three parts of every linalg op.",
  ir: `
#each = affine_map<(i, j) -> (i, j)>
#total = affine_map<(i, j) -> (i)>

func.func @main() -> tensor<3xi32> {
  %m = arith.constant dense<[[1, 2, 3], [10, 20, 30], [100, 200, 300]]> : tensor<3x3xi32>
  %zeros = arith.constant dense<0> : tensor<3xi32>

  %sums = linalg.generic {
      indexing_maps = [#each, #total],
      iterator_types = ["parallel", "reduction"]}
      ins(%m : tensor<3x3xi32>) outs(%zeros : tensor<3xi32>) {
  ^bb0(%element: i32, %so_far: i32):
    %next = arith.addi %element, %so_far : i32
    linalg.yield %next : i32
  } -> tensor<3xi32>
  return %sums : tensor<3xi32>
}
`,
  pipeline: "mlir-opt --one-shot-bufferize --convert-linalg-to-affine-loops",
  steps: [
    {
      stage: 0,
      text: "There is one loop for each of the `iterator_types`, here `i` and `j`, and one map for each operand. At every (i, j) the op takes element (i, j) of `%m`, and element (i) of the output. The loops' bounds come from the operands' shapes.",
      shows: "linalg.generic",
    },
    {
      stage: 0,
      text: "The region gets those two elements, and yields the output's new one. `j` is missing from the output's map, so all its steps land on one element: that is a `reduction`. `outs` gives the starting values, and so each row is summed.",
      shows: "600",
    },
    {
      stage: 2,
      text: "Here is the same op written out. Each map has become the indices of a load or a store, and the region has become the loop's body.",
      shows: "affine.load",
    },
  ],
  task: {
    text: "Sum the columns instead of the rows, by changing one map.",
    change: ["(i, j) -> (i, j)", "(i, j) -> (j, i)"],
    answer:
      "With `(i, j) -> (j, i)` the input is read transposed, so the sums are 111, 222 and 333. The indices of the first load have swapped, and nothing else has changed.",
    shows: "333",
  },
};
