func.func @main(%input: tensor<2x3xi8>) -> tensor<3xi32> {
  %output = "tosa.argmax"(%input) <{axis = 0 : i32}> : (tensor<2x3xi8>) -> tensor<3xi32>
  return %output : tensor<3xi32>
}
