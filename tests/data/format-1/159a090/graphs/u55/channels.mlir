func.func @main(%input: tensor<1x8x8x65537xi8>) -> tensor<1x4x4x65537xi8> {
  %output = "tosa.max_pool2d"(%input) <{kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}> : (tensor<1x8x8x65537xi8>) -> tensor<1x4x4x65537xi8>
  return %output : tensor<1x4x4x65537xi8>
}
