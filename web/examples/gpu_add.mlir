// One thread for each element. Remove the test of %i to see the last block overrun.
func.func @main() -> memref<6xf32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %a = memref.get_global @a : memref<6xf32>
  %b = memref.get_global @b : memref<6xf32>
  %sum = memref.alloc() : memref<6xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %first = arith.muli %bx, %sx : index
    %i = arith.addi %first, %tx : index
    %inside = arith.cmpi ult, %i, %c6 : index
    scf.if %inside {
      %x = memref.load %a[%i] : memref<6xf32>
      %y = memref.load %b[%i] : memref<6xf32>
      %z = arith.addf %x, %y : f32
      memref.store %z, %sum[%i] : memref<6xf32>
    }
    gpu.terminator
  }
  return %sum : memref<6xf32>
}

memref.global "private" constant @a : memref<6xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]>
memref.global "private" constant @b : memref<6xf32> = dense<[0.5, 0.25, 10.0, -4.0, 100.0, 0.0]>
