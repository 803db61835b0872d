// 38 million multiply-adds.
func.func @main() {
  %a = tensor.generate {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    %sum = arith.addi %i2, %i3 : index
    %small = arith.index_cast %sum : index to i8
    %v = arith.sitofp %small : i8 to f32
    tensor.yield %v : f32
  } : tensor<1x66x66x32xf32>
  %w = tensor.generate {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    %sum = arith.addi %i2, %i3 : index
    %small = arith.index_cast %sum : index to i8
    %v = arith.sitofp %small : i8 to f32
    tensor.yield %v : f32
  } : tensor<3x3x32x32xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x64x64x32xf32>
  %r = linalg.conv_2d_nhwc_hwcf ins(%a, %w : tensor<1x66x66x32xf32>, tensor<3x3x32x32xf32>) outs(%zeros : tensor<1x64x64x32xf32>) -> tensor<1x64x64x32xf32>
  %c0 = arith.constant 0 : index
  %first = tensor.extract %r[%c0, %c0, %c0, %c0] : tensor<1x64x64x32xf32>
  vector.print %first : f32
  return
}
