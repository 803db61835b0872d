// Reductions over blocks of two dimensions, by name and by a body.
func.func @main(%m: memref<2x5x8xi32>) -> memref<2x5x8xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c2) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c5, %sz = %c1) {
    %x = memref.load %m[%bz, %ty, %tx] : memref<2x5x8xi32>
    %sum = gpu.all_reduce add %x {} : (i32) -> i32
    %most = gpu.all_reduce %x {
    ^bb0(%a: i32, %b: i32):
      %c = arith.maxsi %a, %b : i32
      gpu.yield %c : i32
    } : (i32) -> i32
    %y = arith.muli %sum, %x : i32
    %z = arith.addi %y, %most : i32
    memref.store %z, %m[%bz, %ty, %tx] : memref<2x5x8xi32>
    gpu.terminator
  }
  return %m : memref<2x5x8xi32>
}
