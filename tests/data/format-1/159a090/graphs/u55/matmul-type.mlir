func.func @main(%A: tensor<1x2x3xi16>, %B: tensor<1x3x4xi16>) -> tensor<1x2x4xi48> {
  %A_zp = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %B_zp = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %output = "tosa.matmul"(%A, %B, %A_zp, %B_zp) : (tensor<1x2x3xi16>, tensor<1x3x4xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x2x4xi48>
  return %output : tensor<1x2x4xi48>
}
