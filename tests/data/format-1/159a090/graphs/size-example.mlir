func.func @main(%input1: tensor<262145xi32>) -> tensor<262145xi32> {
  %output = "tosa.clz"(%input1) : (tensor<262145xi32>) -> tensor<262145xi32>
  return %output : tensor<262145xi32>
}
