func.func @main(%input1: tensor<2x3x16385xi32>) -> tensor<3x2x16385xi32> {
  %output = "tosa.transpose"(%input1) <{perms = array<i32: 1, 0, 2>}> : (tensor<2x3x16385xi32>) -> tensor<3x2x16385xi32>
  return %output : tensor<3x2x16385xi32>
}
