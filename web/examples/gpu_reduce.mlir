// The sum of the squares below 256. Each block halves its numbers in shared memory, and adds its part atomically.
!numbers = memref<64xi32, #gpu.address_space<workgroup>>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0 : i32
  %total = memref.alloc() : memref<1xi32>
  memref.store %zero, %total[%c0] : memref<1xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1)
             workgroup(%numbers: !numbers) {
    %i = gpu.global_id x
    %n = arith.index_cast %i : index to i32
    %square = arith.muli %n, %n : i32
    memref.store %square, %numbers[%tx] : !numbers
    scf.for %round = %c1 to %c7 step %c1 {
      gpu.barrier
      %half = arith.shrui %sx, %round : index
      %works = arith.cmpi ult, %tx, %half : index
      scf.if %works {
        %other = arith.addi %tx, %half : index
        %x = memref.load %numbers[%tx] : !numbers
        %y = memref.load %numbers[%other] : !numbers
        %sum = arith.addi %x, %y : i32
        memref.store %sum, %numbers[%tx] : !numbers
      }
    }
    %first = arith.cmpi eq, %tx, %c0 : index
    scf.if %first {
      %part = memref.load %numbers[%c0] : !numbers
      %before = memref.atomic_rmw addi %part, %total[%c0] : (i32, memref<1xi32>) -> i32
    }
    gpu.terminator
  }
  %result = memref.load %total[%c0] : memref<1xi32>
  return %result : i32
}
