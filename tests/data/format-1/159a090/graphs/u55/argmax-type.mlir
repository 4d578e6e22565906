func.func @main(%input: tensor<2x3xi16>) -> tensor<2xi32> {
  %output = "tosa.argmax"(%input) <{axis = 1 : i32}> : (tensor<2x3xi16>) -> tensor<2xi32>
  return %output : tensor<2xi32>
}
