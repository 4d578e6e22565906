func.func @main(%arg0: tensor<4x!quant<uniform<i8:f32, 0.5>>>) {
  %0 = "tosa.const_shape"() <{values = dense<2> : tensor<2xindex>}> : () -> !tosa<shape<2>>
  "ABS"(%arg0, %0) : (tensor<4x!quant.uniform<i8:f32, 0.5>>, !tosa.shape<2>) -> ()
  return
}
