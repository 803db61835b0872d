import type { Lesson } from "./lesson.ts";

export const descriptors: Lesson = {
  name: "memref-descriptors",
  title: "Memref descriptors",
  about: "What a memref is once it reaches LLVM: two pointers, an offset, sizes and strides.",
  ir: `
func.func @get(%m: memref<?x?xi32>, %row: index, %column: index) -> i32 {
  %element = memref.load %m[%row, %column] : memref<?x?xi32>
  return %element : i32
}

func.func @main() -> i32 {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %answer = arith.constant 42 : i32
  %buffer = memref.alloca() : memref<3x5xi32>
  memref.store %answer, %buffer[%one, %two] : memref<3x5xi32>
  %any = memref.cast %buffer : memref<3x5xi32> to memref<?x?xi32>
  %found = call @get(%any, %one, %two) : (memref<?x?xi32>, index, index) -> i32
  return %found : i32
}
`,
  pipeline: "mlir-opt --convert-to-llvm --reconcile-unrealized-casts",
  steps: [
    {
      stage: 0,
      text: "`@get` takes a matrix of any size, so a pointer is not enough: to find an element it must know how long a row is. A memref carries that with it.",
      shows: "memref<?x?xi32>",
    },
    {
      stage: 2,
      text: "It becomes a struct: the pointer that was allocated, the aligned pointer to the data, an offset, and a size and a stride for each dimension. Calls pass the fields one by one, so the matrix takes seven of the nine parameters of `@get`.",
      shows: "struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>",
    },
    {
      stage: 2,
      text: "Click `memref.load` in the input. It reads the data pointer from field 1 and the row's stride from field [4, 0], computes row × stride + column, and loads from there.",
      shows: "llvm.getelementptr",
    },
    {
      stage: 3,
      text: "From here, LLVM IR is almost a change of spelling. LLVM's own passes will take the struct apart again, so it costs nothing at run time.",
      shows: "define i32 @get",
    },
  ],
  task: {
    stage: 2,
    text: "The sizes are passed, but does anything check them? Call `@get` for row 42.",
    change: [
      "%found = call @get(%any, %one,",
      "%far = arith.constant 42 : index\n  %found = call @get(%any, %far,",
    ],
    answer:
      "Nothing does: the lowered `@get` never reads the sizes. An index out of bounds is undefined behaviour, which the interpreter here reports, and compiled code would not.",
    verdict: "undefined-behaviour",
    shows: "llvm.load",
  },
};
