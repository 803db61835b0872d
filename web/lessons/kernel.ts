/** The program that both GPU lessons start from. */
export const kernel = `
func.func @scale(%data: memref<128xf32>) {
  %one = arith.constant 1 : index
  %blocks = arith.constant 2 : index
  %threads = arith.constant 64 : index

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %one, %gz = %one)
      threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %one, %sz = %one) {
    %start = arith.muli %bx, %sx : index
    %i = arith.addi %start, %tx : index
    %x = memref.load %data[%i] : memref<128xf32>
    %y = arith.addf %x, %x : f32
    memref.store %y, %data[%i] : memref<128xf32>
    gpu.terminator
  }
  return
}

func.func @main() -> f32 {
  %three = arith.constant 3.0 : f32
  %last = arith.constant 127 : index
  %data = memref.alloc() : memref<128xf32>
  linalg.fill ins(%three : f32) outs(%data : memref<128xf32>)
  call @scale(%data) : (memref<128xf32>) -> ()
  %result = memref.load %data[%last] : memref<128xf32>
  return %result : f32
}
`;
