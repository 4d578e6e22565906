func.func @main(%x: tensor<2x9xi32>) -> tensor<2x9xi32> {
  %c = "tosa.const"() <{values = dense<[[1, 2, 3, 4, 5, 6, 7, 8, 9], [-1, -2, -3, -4, -5, -6, -7, -8, -9]]> : tensor<2x9xi32>}> : () -> tensor<2x9xi32>
  %y = tosa.add %x, %c : (tensor<2x9xi32>, tensor<2x9xi32>) -> tensor<2x9xi32>
  return %y : tensor<2x9xi32>
}
