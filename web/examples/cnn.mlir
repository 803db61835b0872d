// A quantised network that tells an upright bar (class 0) from a flat one (class 1).

func.func private @printMemrefI32(tensor<*xi32>)

func.func @classify(%image: tensor<1x6x6x1xi8>) -> (tensor<1x1x2xi32>, tensor<1x1xi32>) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>

  // One filter answers to upright lines, the other to flat ones.
  %filters = "tosa.const"() <{values = dense<[
    [[[-1], [2], [-1]], [[-1], [2], [-1]], [[-1], [2], [-1]]],
    [[[-1], [-1], [-1]], [[2], [2], [2]], [[-1], [-1], [-1]]]
  ]> : tensor<2x3x3x1xi8>}> : () -> tensor<2x3x3x1xi8>
  %bias = "tosa.const"() <{values = dense<[-4, -4]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %sums = tosa.conv2d %image, %filters, %bias, %zero, %zero
      {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x6x6x1xi8>, tensor<2x3x3x1xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x4x2xi32>

  // Back to 8 bits: times 2^30, shifted by 33, is a division by 8.
  %multiplier = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
  %scaled = tosa.rescale %sums, %multiplier, %shift, %zero32, %zero
      {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1x4x4x2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x4x4x2xi8>
  %active = tosa.clamp %scaled {min_val = 0 : i8, max_val = 127 : i8} : (tensor<1x4x4x2xi8>) -> tensor<1x4x4x2xi8>
  %pooled = tosa.max_pool2d %active {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8>

  %row = tosa.const_shape {values = dense<[1, 1, 8]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %features = tosa.reshape %pooled, %row : (tensor<1x2x2x2xi8>, !tosa.shape<3>) -> tensor<1x1x8xi8>
  %weights = "tosa.const"() <{values = dense<[[
    [2, -1], [-1, 2], [2, -1], [-1, 2], [2, -1], [-1, 2], [2, -1], [-1, 2]
  ]]> : tensor<1x8x2xi8>}> : () -> tensor<1x8x2xi8>
  %scores = tosa.matmul %features, %weights, %zero, %zero
      : (tensor<1x1x8xi8>, tensor<1x8x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2xi32>
  %class = tosa.argmax %scores {axis = 2 : i32} : (tensor<1x1x2xi32>) -> tensor<1x1xi32>
  return %scores, %class : tensor<1x1x2xi32>, tensor<1x1xi32>
}

func.func @main() {
  %image = "tosa.const"() <{values = dense<[[
    [[0], [3], [0], [0], [2], [0]],
    [[1], [0], [0], [4], [0], [0]],
    [[90], [100], [95], [110], [105], [98]],
    [[0], [2], [0], [0], [1], [0]],
    [[0], [0], [5], [0], [0], [3]],
    [[2], [0], [0], [1], [0], [0]]
  ]]> : tensor<1x6x6x1xi8>}> : () -> tensor<1x6x6x1xi8>
  %scores, %class = call @classify(%image) : (tensor<1x6x6x1xi8>) -> (tensor<1x1x2xi32>, tensor<1x1xi32>)
  %0 = tensor.cast %scores : tensor<1x1x2xi32> to tensor<*xi32>
  call @printMemrefI32(%0) : (tensor<*xi32>) -> ()
  %1 = tensor.cast %class : tensor<1x1xi32> to tensor<*xi32>
  call @printMemrefI32(%1) : (tensor<*xi32>) -> ()
  return
}
