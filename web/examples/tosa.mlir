// Paste or drop a bug report anywhere, or edit this program.
// It runs before and after every pass. Try a divisor of 0.

func.func private @printMemrefI32(tensor<*xi32>)

func.func @main() {
  %x = arith.constant dense<[[1, 3, 5], [7, 9, 11]]> : tensor<2x3xi32>
  %bias = arith.constant dense<[[11, 21, 31]]> : tensor<1x3xi32>
  %divisor = arith.constant dense<2> : tensor<2x3xi32>

  %sum = tosa.add %x, %bias
      : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %half = tosa.intdiv %sum, %divisor
      : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>

  %any = tensor.cast %half : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any) : (tensor<*xi32>) -> ()
  return
}
