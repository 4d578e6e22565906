func.func @main(%input: tensor<2x2x2x3xi8>) -> tensor<2x2x2xi32> {
  %output = "tosa.argmax"(%input) <{axis = 3 : i32}> : (tensor<2x2x2x3xi8>) -> tensor<2x2x2xi32>
  return %output : tensor<2x2x2xi32>
}
