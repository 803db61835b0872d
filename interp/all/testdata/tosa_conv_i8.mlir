// 38 million multiply-adds, each checked for overflow.
func.func @main() {
  %a = tensor.generate {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    %sum = arith.addi %i2, %i3 : index
    %small = arith.index_cast %sum : index to i8
    tensor.yield %small : i8
  } : tensor<1x64x64x32xi8>
  %w = tensor.generate {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    %sum = arith.addi %i2, %i3 : index
    %small = arith.index_cast %sum : index to i8
    tensor.yield %small : i8
  } : tensor<32x3x3x32xi8>
  %zero = "tosa.const"() {values = dense<3> : tensor<1xi8>} : () -> tensor<1xi8>
  %bias = arith.constant dense<1> : tensor<32xi32>
  %r = tosa.conv2d %a, %w, %bias, %zero, %zero {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<1x64x64x32xi8>, tensor<32x3x3x32xi8>, tensor<32xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x64x64x32xi32>
  %c0 = arith.constant 0 : index
  %first = tensor.extract %r[%c0, %c0, %c0, %c0] : tensor<1x64x64x32xi32>
  vector.print %first : i32
  return
}
