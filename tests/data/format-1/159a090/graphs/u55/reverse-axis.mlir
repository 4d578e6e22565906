func.func @main(%input1: tensor<2x3xi8>) -> tensor<2x3xi8> {
  %output = "tosa.reverse"(%input1) <{axis = 1 : i32}> : (tensor<2x3xi8>) -> tensor<2x3xi8>
  return %output : tensor<2x3xi8>
}
