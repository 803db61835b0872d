// 57 million multiply-adds.
func.func @main() {
  %a = tensor.generate {
  ^bb0(%i0: index, %i1: index):
    %sum = arith.addi %i0, %i1 : index
    %small = arith.index_cast %sum : index to i8
    %v = arith.sitofp %small : i8 to f32
    tensor.yield %v : f32
  } : tensor<384x384xf32>
  %zeros = arith.constant dense<0.0> : tensor<384x384xf32>
  %r = linalg.matmul ins(%a, %a : tensor<384x384xf32>, tensor<384x384xf32>) outs(%zeros : tensor<384x384xf32>) -> tensor<384x384xf32>
  %c0 = arith.constant 0 : index
  %first = tensor.extract %r[%c0, %c0] : tensor<384x384xf32>
  vector.print %first : f32
  return
}
