func.func @main(%input: tensor<1x8x8x3xi8>) -> tensor<1x1x4x3xi8> {
  %input_zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %output_zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %output = "tosa.avg_pool2d"(%input, %input_zp, %output_zp) <{kernel = array<i64: 9, 2>, stride = array<i64: 2, 2>, pad = array<i64: 1, 0, 0, 0>, acc_type = i32}> : (tensor<1x8x8x3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x4x3xi8>
  return %output : tensor<1x1x4x3xi8>
}
