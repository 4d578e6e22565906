func.func @main(%input: tensor<1x9x9x9x3xi8>) -> tensor<1x4x4x4x6xi32> {
  %weight = "tosa.const"() <{values = dense<1> : tensor<6x3x3x3x3xi8>}> : () -> tensor<6x3x3x3x3xi8>
  %bias = "tosa.const"() <{values = dense<0> : tensor<6xi32>}> : () -> tensor<6xi32>
  %input_zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %weight_zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %output = "tosa.conv3d"(%input, %weight, %bias, %input_zp, %weight_zp) <{pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 2, 2, 2>, dilation = array<i64: 1, 1, 1>, acc_type = i32}> : (tensor<1x9x9x9x3xi8>, tensor<6x3x3x3x3xi8>, tensor<6xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x4x4x6xi32>
  return %output : tensor<1x4x4x4x6xi32>
}
