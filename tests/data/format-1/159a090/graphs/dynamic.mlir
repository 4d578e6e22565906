func.func @main(%a: tensor<?xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.add %a, %b : (tensor<?xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
