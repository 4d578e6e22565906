func.func @main(%input: tensor<1x4x4x3xi8>) -> tensor<1x10x10x3xi8> {
  %scale = "tosa.const_shape"() <{values = dense<[3, 1, 3, 1]> : tensor<4xindex>}> : () -> !tosa.shape<4>
  %offset = "tosa.const_shape"() <{values = dense<[0, 0]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %border = "tosa.const_shape"() <{values = dense<[0, 0]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %output = "tosa.resize"(%input, %scale, %offset, %border) <{mode = #tosa.resize_mode<NEAREST_NEIGHBOR>}> : (tensor<1x4x4x3xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x10x10x3xi8>
  return %output : tensor<1x10x10x3xi8>
}
