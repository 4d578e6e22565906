func.func @main(%input: tensor<2x3xi32>) -> tensor<2x1xi32> {
  %output = "tosa.reduce_min"(%input) <{axis = 1 : i32}> : (tensor<2x3xi32>) -> tensor<2x1xi32>
  return %output : tensor<2x1xi32>
}
