func.func @main(%input: tensor<65537x3xi32>) -> tensor<1x3xi32> {
  %output = "tosa.reduce_sum"(%input) <{axis = 0 : i32}> : (tensor<65537x3xi32>) -> tensor<1x3xi32>
  return %output : tensor<1x3xi32>
}
