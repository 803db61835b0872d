// A dense layer with a bias and a ReLU. Each of its loop nests becomes a kernel.
func.func @main() -> tensor<1x2x3xf32> {
  %input = "tosa.const"() {values = dense<[[[1.0, 2.0], [-3.0, 0.5]]]> : tensor<1x2x2xf32>} : () -> tensor<1x2x2xf32>
  %weights = "tosa.const"() {values = dense<[[[2.0, -1.0, 0.0], [4.0, 3.0, -2.0]]]> : tensor<1x2x3xf32>} : () -> tensor<1x2x3xf32>
  %bias = "tosa.const"() {values = dense<[[[0.5, 1.0, 1.5]]]> : tensor<1x1x3xf32>} : () -> tensor<1x1x3xf32>
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %product = tosa.matmul %input, %weights, %zero, %zero : (tensor<1x2x2xf32>, tensor<1x2x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x3xf32>
  %sum = tosa.add %product, %bias : (tensor<1x2x3xf32>, tensor<1x1x3xf32>) -> tensor<1x2x3xf32>
  %result = tosa.clamp %sum {min_val = 0.0 : f32, max_val = 10.0 : f32} : (tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %result : tensor<1x2x3xf32>
}
