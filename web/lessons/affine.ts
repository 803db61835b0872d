import type { Lesson } from "./lesson.ts";

export const affine: Lesson = {
  name: "affine-loops",
  title: "Affine fusion and tiling",
  about: "Loops that the compiler understands well enough to merge and to cut up.",
  ir: `
func.func @main() -> i32 {
  %squares = memref.alloc() : memref<64xi32>
  %out = memref.alloc() : memref<64xi32>

  affine.for %i = 0 to 64 {
    %n = arith.index_cast %i : index to i32
    %square = arith.muli %n, %n : i32
    affine.store %square, %squares[%i] : memref<64xi32>
  }
  affine.for %j = 0 to 64 {
    %square = affine.load %squares[%j] : memref<64xi32>
    %twice = arith.addi %square, %square : i32
    affine.store %twice, %out[%j] : memref<64xi32>
  }

  %last = affine.load %out[63] : memref<64xi32>
  return %last : i32
}
`,
  pipeline: "mlir-opt --affine-loop-fusion --affine-loop-tile=tile-size=16",
  steps: [
    {
      stage: 0,
      text: "In the affine dialect, bounds and indices are sums of loop counters times constants. That is restrictive, but it lets the compiler work out exactly which round of one loop needs which round of another.",
      shows: "affine.for",
    },
    {
      stage: 1,
      view: "diff",
      text: "Round j of the second loop needs only round j of the first, so fusion makes them one. Each square is used at once, and the buffer between them shrinks from 64 elements to 1.",
      shows: "memref<1xi32>",
    },
    {
      stage: 2,
      view: "diff",
      text: "Tiling cuts a loop in two: an outer one over tiles of 16, and an inner one within a tile. In a nest over matrices, that keeps the data in the cache while it is being used.",
      shows: "step 16",
    },
  ],
  task: {
    text: "16 divides 64. What happens to the last tile with a size of 10?",
    change: ["tile-size=16", "tile-size=10"],
    answer:
      "The inner loop now ends at the `min` of the tile's end and 64, so the last tile is short. The result is the same at every stage.",
    shows: "to min",
  },
};
