import type { Lesson } from "./lesson.ts";

export const poison: Lesson = {
  name: "poison",
  title: "Poison and undefined behaviour",
  about: "A bad value that is harmless until it is used, and why passes need that.",
  ir: `
func.func @main() {
  %most = arith.constant 127 : i8
  %one = arith.constant 1 : i8

  %wrapped = arith.addi %most, %one : i8
  %promised = arith.addi %most, %one overflow<nsw> : i8
  %derived = arith.muli %promised, %one : i8

  %no = arith.constant false
  %chosen = arith.select %no, %derived, %wrapped : i8
  vector.print %chosen : i8
  return
}
`,
  pipeline: "mlir-opt --canonicalize",
  steps: [
    {
      stage: 0,
      text: "127 + 1 does not fit in 8 signed bits. A plain `arith.addi` wraps around to -128. With `overflow<nsw>` the program promises that this will not happen, and as it does, the result is poison. Hover over `%wrapped` and `%promised`.",
      shows: "-128",
    },
    {
      stage: 0,
      view: "values",
      text: "Poison spreads along these edges, so `%derived` is poison too. But making it is no fault, and `arith.select` does not pick it. That is why a pass may move such an addition out of a loop or a branch. A division, which is undefined at once for 0, must stay.",
      shows: "arith.select",
    },
    {
      stage: 1,
      text: "A pass may put any value in the place of poison, but must keep every other result. Each stage here is checked by that rule.",
      shows: "arith.constant -128",
    },
  ],
  task: {
    text: "Make the program print the poison.",
    change: ["constant false", "constant true"],
    answer:
      "Now the output depends on poison, and that is undefined behaviour. Any result would be allowed, so no pass can be blamed for one. Rule this out before you report a miscompilation.",
    verdict: "undefined-behaviour",
    shows: "vector.print",
  },
};
