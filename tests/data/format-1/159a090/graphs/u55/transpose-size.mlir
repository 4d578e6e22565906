func.func @main(%input1: tensor<2x65537xi8>) -> tensor<65537x2xi8> {
  %output = "tosa.transpose"(%input1) <{perms = array<i32: 1, 0>}> : (tensor<2x65537xi8>) -> tensor<65537x2xi8>
  return %output : tensor<65537x2xi8>
}
