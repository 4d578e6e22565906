func.func @main(%input: tensor<1x9x9x3xi8>) -> tensor<1x2x4x6xi32> {
  %weight = "tosa.const"() <{values = dense<1> : tensor<3x3x3x2xi8>}> : () -> tensor<3x3x3x2xi8>
  %bias = "tosa.const"() <{values = dense<0> : tensor<6xi32>}> : () -> tensor<6xi32>
  %input_zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %weight_zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %output = "tosa.depthwise_conv2d"(%input, %weight, %bias, %input_zp, %weight_zp) <{pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 6, 2>, dilation = array<i64: 1, 1>, acc_type = i32}> : (tensor<1x9x9x3xi8>, tensor<3x3x3x2xi8>, tensor<6xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x4x6xi32>
  return %output : tensor<1x2x4x6xi32>
}
