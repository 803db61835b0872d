// Each block makes a 4x4 tile of A * A, through shared memory. Remove either barrier to see what it is for.
!matrix = memref<8x8xf32>
!tile = memref<4x4xf32, #gpu.address_space<workgroup>>

func.func @main() -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  %a = memref.alloc() : !matrix
  %product = memref.alloc() : !matrix
  scf.parallel (%i, %j) = (%c0, %c0) to (%c8, %c8) step (%c1, %c1) {
    %difference = arith.subi %i, %j : index
    %n = arith.index_cast %difference : index to i32
    %x = arith.sitofp %n : i32 to f32
    memref.store %x, %a[%i, %j] : !matrix
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c2, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c4, %sz = %c1)
             workgroup(%left: !tile, %right: !tile) {
    %row = gpu.global_id y
    %column = gpu.global_id x
    %total = scf.for %start = %c0 to %c8 step %c4 iter_args(%so_far = %zero) -> f32 {
      %kx = arith.addi %start, %tx : index
      %ky = arith.addi %start, %ty : index
      %l = memref.load %a[%row, %kx] : !matrix
      %r = memref.load %a[%ky, %column] : !matrix
      memref.store %l, %left[%ty, %tx] : !tile
      memref.store %r, %right[%ty, %tx] : !tile
      gpu.barrier
      %more = scf.for %k = %c0 to %c4 step %c1 iter_args(%sum = %so_far) -> f32 {
        %x = memref.load %left[%ty, %k] : !tile
        %y = memref.load %right[%k, %tx] : !tile
        %xy = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %xy : f32
        scf.yield %next : f32
      }
      gpu.barrier
      scf.yield %more : f32
    }
    memref.store %total, %product[%row, %column] : !matrix
    gpu.terminator
  }
  return %product : !matrix
}
