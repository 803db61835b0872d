// A sigmoid, in place. A device's math.exp may differ from the interpreter's in the last digits.
func.func @main() -> memref<4xf32> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1.0 : f32
  %values = memref.get_global @values : memref<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %x = memref.load %values[%tx] : memref<4xf32>
    %negated = arith.negf %x : f32
    %e = math.exp %negated : f32
    %divisor = arith.addf %one, %e : f32
    %y = arith.divf %one, %divisor : f32
    memref.store %y, %values[%tx] : memref<4xf32>
    gpu.terminator
  }
  return %values : memref<4xf32>
}

memref.global "private" @values : memref<4xf32> = dense<[-2.0, 0.0, 0.5, 3.0]>
