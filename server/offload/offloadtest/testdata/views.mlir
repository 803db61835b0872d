// One kernel for dynamic shapes, a changing scalar and block size, and views of one allocation.
!view = memref<?xi32, strided<[?], offset: ?>>

func.func @scale(%to: !view, %from: !view, %factor: i32, %negate: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %to, %c0 : !view
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %size = memref.dim %from, %c0 : !view
    %bias = arith.index_cast %size : index to i32
    %x = memref.load %from[%tx] : !view
    %y = arith.muli %x, %factor : i32
    %lowest = arith.constant -2147483648 : i32
    %rest = arith.remsi %lowest, %bias : i32
    %more = arith.addi %y, %rest : i32
    %less = arith.subi %bias, %y : i32
    %z = arith.select %negate, %less, %more : i32
    memref.store %z, %to[%tx] : !view
    gpu.terminator
  }
  return
}

func.func @main(%m: memref<12xi32>) -> memref<12xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  scf.for %i = %c0 to %c6 step %c1 {
    %n = arith.divui %i, %c2 : index
    %even = memref.subview %m[%c0] [%n] [%c2] : memref<12xi32> to !view
    %odd = memref.subview %m[%c1] [%c6] [%c2] : memref<12xi32> to !view
    %factor = arith.index_cast %i : index to i32
    %negate = arith.cmpi eq, %i, %c2 : index
    func.call @scale(%even, %odd, %factor, %negate) : (!view, !view, i32, i1) -> ()
    func.call @scale(%odd, %odd, %factor, %negate) : (!view, !view, i32, i1) -> ()
  }
  return %m : memref<12xi32>
}
