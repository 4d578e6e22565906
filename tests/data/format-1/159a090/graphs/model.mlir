func.func @main(%x: tensor<1x8x8x4xi8>) -> tensor<1x4x8x4xi8> {
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 1>}
    : (tensor<1x8x8x4xi8>) -> tensor<1x4x8x4xi8>
  return %y : tensor<1x4x8x4xi8>
}
