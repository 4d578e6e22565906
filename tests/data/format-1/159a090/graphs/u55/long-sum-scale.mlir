func.func @main(%x: tensor<1x65537xi8>) -> tensor<1x1xi8> {
  %m = "tosa.const"() <{values = dense<1024> : tensor<1xi32>}> : () -> tensor<1xi32>
  %s = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %wide = tosa.rescale %x, %m, %s, %z, %zero {scale32 = true, rounding_mode = SINGLE_ROUND,
    per_channel = false, input_unsigned = false, output_unsigned = false}
    : (tensor<1x65537xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>)
    -> tensor<1x65537xi32>
  %input = tosa.reduce_sum %wide {axis = 1 : i32} : (tensor<1x65537xi32>) -> tensor<1x1xi32>
  %multiplier = "tosa.const"() <{values = dense<4097> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %input_zp = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %output_zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %output = "tosa.rescale"(%input, %multiplier, %shift, %input_zp, %output_zp) <{scale32 = true, rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>, per_channel = false, input_unsigned = false, output_unsigned = false}> : (tensor<1x1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1xi8>
  return %output : tensor<1x1xi8>
}
