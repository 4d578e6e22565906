func.func @main(%A: tensor<1x2x3xi8>, %B: tensor<1x3x65537xi8>) -> tensor<1x2x65537xi32> {
  %A_zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %B_zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %output = "tosa.matmul"(%A, %B, %A_zp, %B_zp) : (tensor<1x2x3xi8>, tensor<1x3x65537xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x65537xi32>
  return %output : tensor<1x2x65537xi32>
}
