func.func @main(%input1: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %output = "tosa.abs"(%input1) : (tensor<2x3xi32>) -> tensor<2x3xi32>
  return %output : tensor<2x3xi32>
}
