func.func @main(%input1: tensor<2x3xi8>, %input2: tensor<1x3xi8>) -> tensor<2x3xi8> {
  %output = "tosa.logical_left_shift"(%input1, %input2) : (tensor<2x3xi8>, tensor<1x3xi8>) -> tensor<2x3xi8>
  return %output : tensor<2x3xi8>
}
