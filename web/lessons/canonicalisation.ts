import type { Lesson } from "./lesson.ts";

export const canonicalisation: Lesson = {
  name: "canonicalisation",
  title: "Canonicalisation",
  about: "Small rewrites that are applied until none fits, watched one at a time.",
  ir: `
func.func @f(%x: i32, %y: i32) -> i32 {
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32

  %six = arith.muli %two, %three : i32
  %a = arith.addi %x, %six : i32
  %b = arith.addi %a, %two : i32

  %p = arith.muli %x, %y : i32
  %q = arith.muli %x, %y : i32
  %nothing = arith.subi %p, %q : i32

  %result = arith.addi %b, %nothing : i32
  return %result : i32
}
`,
  pipeline: "mlir-opt --canonicalize",
  steps: [
    {
      stage: 1,
      view: "diff",
      text: "Many programs mean the same. `canonicalize` moves each towards one preferred form, so that other passes have fewer cases to know. Here it has found that x + 2 × 3 + 2 is x + 8.",
      shows: "arith.constant 8",
    },
    {
      stage: 1,
      view: "rewrites",
      text: "It has no plan. Each op brings a folder, which gives a constant or a value that exists already, and patterns, which may build new ops. A change puts its neighbours back on a work list. Step through them with the arrows.",
      shows: "1 of",
    },
    {
      stage: 1,
      view: "values",
      text: "`%p - %q` is always 0, and yet it is still there. The folder of `arith.subi` knows that a value minus itself is 0, but these are two values, which only happen to be computed alike.",
      shows: "arith.subi",
    },
  ],
  task: {
    text: "Add one pass to the pipeline, so that a single addition remains. Does it go before `--canonicalize`, or after?",
    change: ["--canonicalize", "--cse --canonicalize"],
    answer:
      "`--cse` goes first, and merges the two products. Then the subtraction folds to 0, adding 0 folds away, and the product is dead. One pass often opens the way for another.",
    shows: "return %0",
  },
};
