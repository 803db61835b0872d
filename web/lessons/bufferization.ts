import type { Lesson } from "./lesson.ts";

export const bufferization: Lesson = {
  name: "bufferization",
  title: "Bufferization",
  about: "Tensors get memory, and a copy appears only where one is needed.",
  ir: `
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32

  %empty = tensor.empty() : tensor<4xi32>
  %old = linalg.fill ins(%one : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %new = tensor.insert %nine into %old[%first] : tensor<4xi32>

  %a = tensor.extract %new[%first] : tensor<4xi32>
  %b = tensor.extract %new[%first] : tensor<4xi32>
  vector.print %a : i32
  vector.print %b : i32
  return
}
`,
  pipeline: "mlir-opt --one-shot-bufferize",
  steps: [
    {
      stage: 0,
      text: "A tensor is a value, like a number: `tensor.insert` gives a new one, and leaves `%old` as it was. That is easy to reason about, but a machine has only memory, and a new buffer for each of these three tensors would be wasteful.",
      shows: "tensor.insert",
    },
    {
      stage: 1,
      view: "diff",
      text: "Bufferization turns tensors into memrefs. It sees that nothing reads `%old` after the insertion, so it writes in place: all three tensors share one `memref.alloc`. Freeing that is left to a later pass.",
      shows: "memref.store",
    },
  ],
  task: {
    text: "Make `%b` read from `%old`. What must the pass do now, so that the program prints 9 and then 1?",
    change: ["%b = tensor.extract %new", "%b = tensor.extract %old"],
    answer:
      "Writing in place would destroy a value that is still to be read. The pass finds that conflict, and gives `%new` a buffer of its own with a `memref.copy`.",
    shows: "memref.copy",
  },
};
