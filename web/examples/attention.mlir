// Scaled dot-product attention over three tokens: softmax(Q K^T / 2) V.

func.func private @printMemrefF32(tensor<*xf32>)

func.func @attend(%q: tensor<1x3x4xf32>, %k: tensor<1x3x4xf32>, %v: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %no_shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %half = "tosa.const"() <{values = dense<0.5> : tensor<1x1x1xf32>}> : () -> tensor<1x1x1xf32>

  %kt = tosa.transpose %k {perms = array<i32: 0, 2, 1>} : (tensor<1x3x4xf32>) -> tensor<1x4x3xf32>
  %dots = tosa.matmul %q, %kt, %zero, %zero
      : (tensor<1x3x4xf32>, tensor<1x4x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3xf32>
  %scores = tosa.mul %dots, %half, %no_shift : (tensor<1x3x3xf32>, tensor<1x1x1xf32>, tensor<1xi8>) -> tensor<1x3x3xf32>

  // Taking off each row's largest score keeps the exponentials finite.
  %largest = tosa.reduce_max %scores {axis = 2 : i32} : (tensor<1x3x3xf32>) -> tensor<1x3x1xf32>
  %lowered = tosa.sub %scores, %largest : (tensor<1x3x3xf32>, tensor<1x3x1xf32>) -> tensor<1x3x3xf32>
  %powers = tosa.exp %lowered : (tensor<1x3x3xf32>) -> tensor<1x3x3xf32>
  %totals = tosa.reduce_sum %powers {axis = 2 : i32} : (tensor<1x3x3xf32>) -> tensor<1x3x1xf32>
  %shares = tosa.reciprocal %totals : (tensor<1x3x1xf32>) -> tensor<1x3x1xf32>
  %weights = tosa.mul %powers, %shares, %no_shift : (tensor<1x3x3xf32>, tensor<1x3x1xf32>, tensor<1xi8>) -> tensor<1x3x3xf32>

  %mixed = tosa.matmul %weights, %v, %zero, %zero
      : (tensor<1x3x3xf32>, tensor<1x3x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x2xf32>
  return %mixed : tensor<1x3x2xf32>
}

func.func @main() {
  %q = "tosa.const"() <{values = dense<[[[4.0, 0.0, 0.0, 0.0], [0.0, 4.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]]]>
      : tensor<1x3x4xf32>}> : () -> tensor<1x3x4xf32>
  %k = "tosa.const"() <{values = dense<[[[0.0, 2.0, 0.0, 0.0], [2.0, 0.0, 1.0, 0.0], [0.0, 0.0, 1.0, 2.0]]]>
      : tensor<1x3x4xf32>}> : () -> tensor<1x3x4xf32>
  %v = "tosa.const"() <{values = dense<[[[1.0, 0.0], [0.0, 1.0], [5.0, 5.0]]]> : tensor<1x3x2xf32>}> : () -> tensor<1x3x2xf32>
  %mixed = call @attend(%q, %k, %v) : (tensor<1x3x4xf32>, tensor<1x3x4xf32>, tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  %0 = tensor.cast %mixed : tensor<1x3x2xf32> to tensor<*xf32>
  call @printMemrefF32(%0) : (tensor<*xf32>) -> ()
  return
}
