func.func @main(%input: tensor<1x8x8x3xi8>) -> tensor<1x2x5x3xi8> {
  %output = "tosa.max_pool2d"(%input) <{kernel = array<i64: 2, 2>, stride = array<i64: 6, 2>, pad = array<i64: 0, 0, 1, 1>}> : (tensor<1x8x8x3xi8>) -> tensor<1x2x5x3xi8>
  return %output : tensor<1x2x5x3xi8>
}
