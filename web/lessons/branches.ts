import type { Lesson } from "./lesson.ts";

export const branches: Lesson = {
  name: "loops-to-branches",
  title: "From loops to branches",
  about: "Regions become blocks, and loop-carried values become block arguments.",
  ir: `
func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32

  %total = scf.for %i = %zero to %ten step %one
      iter_args(%sum = %zero) -> i32 : i32 {
    %next = arith.addi %sum, %i : i32
    scf.yield %next : i32
  }
  return %total : i32
}
`,
  pipeline: "mlir-opt --convert-scf-to-cf",
  steps: [
    {
      stage: 0,
      text: "A value is never assigned twice, so a loop cannot update a variable. Instead `iter_args` names what is carried from round to round, and `scf.yield` gives its next value. Hover over `%sum` to see the rounds.",
      shows: "iter_args",
    },
    {
      stage: 1,
      text: "The loop is now a block that tests, a body that jumps back to it, and an exit. The counter and the sum are arguments of `^bb1`, and each `cf.br` passes them, as a call would. Where LLVM has phi nodes, MLIR has these.",
      shows: "cf.cond_br",
    },
    {
      stage: 1,
      view: "blocks",
      text: "As a graph, the loop is just the edge that leads back up. That it counts from 0 to 10 would now have to be worked out again, which is why loop passes run before this one.",
      shows: "^bb2",
    },
  ],
  task: {
    view: "blocks",
    text: "Add only the numbers below 5, with an `scf.if` that yields either the new sum or the old one. How many blocks will that add?",
    change: [
      "%next = arith.addi %sum, %i : i32",
      `%five = arith.constant 5 : i32
    %small = arith.cmpi slt, %i, %five : i32
    %next = scf.if %small -> i32 {
      %more = arith.addi %sum, %i : i32
      scf.yield %more : i32
    } else {
      scf.yield %sum : i32
    }`,
    ],
    answer:
      "Four: one for each side, one where they meet, whose argument is the result of the `scf.if`, and one for the rest of the body. `--canonicalize` would merge some of them.",
    shows: "^bb7",
  },
};
