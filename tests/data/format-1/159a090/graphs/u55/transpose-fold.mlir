func.func @main(%x: tensor<2x1x2x256x257xi8>) -> tensor<2x256x2x257xi8> {
  %shape = tosa.const_shape {values = dense<[2, 2, 256, 257]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %input1 = tosa.reshape %x, %shape : (tensor<2x1x2x256x257xi8>, !tosa.shape<4>) -> tensor<2x2x256x257xi8>
  %output = "tosa.transpose"(%input1) <{perms = array<i32: 0, 2, 1, 3>}> : (tensor<2x2x256x257xi8>) -> tensor<2x256x2x257xi8>
  return %output : tensor<2x256x2x257xi8>
}
