func.func @main(%input1: tensor<1x128x129x3x2x2xi8>) -> tensor<1x3x128x2x129x2xi8> {
  %output = "tosa.transpose"(%input1) <{perms = array<i32: 0, 3, 1, 4, 2, 5>}> : (tensor<1x128x129x3x2x2xi8>) -> tensor<1x3x128x2x129x2xi8>
  return %output : tensor<1x3x128x2x129x2xi8>
}
