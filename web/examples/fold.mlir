// Without a main, each function is tried on made-up values.

func.func @area(%w: i32, %h: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %a = arith.muli %w, %h : i32
  %b = arith.muli %w, %h : i32
  %nothing = arith.subi %a, %b : i32
  %six = arith.muli %two, %three : i32
  %scaled = arith.muli %a, %six : i32
  %padded = arith.addi %scaled, %zero : i32
  %result = arith.addi %padded, %nothing : i32
  return %result : i32
}
