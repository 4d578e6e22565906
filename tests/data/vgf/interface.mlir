func.func @main(%vector: tensor<3xf32>, %scalar: tensor<f32>, %matrix: tensor<1x1xf32>)
    -> (tensor<f32>, tensor<3xf32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<1xf32>)
    attributes {tf.entry_function = {inputs = "vector,scalar,matrix", outputs = "sum,returned,index,again,constant,negated"}} {
  %empty = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %one = tosa.const_shape {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %zero_point = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %element = tosa.reshape %matrix, %empty : (tensor<1x1xf32>, !tosa.shape<0>) -> tensor<f32>
  %positive = tosa.maximum %element, %zero : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %sum = tosa.add %scalar, %positive : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %index = tosa.argmax %vector {axis = 0 : i32} : (tensor<3xf32>) -> tensor<i32>
  %row = tosa.reshape %sum, %one : (tensor<f32>, !tosa.shape<1>) -> tensor<1xf32>
  %negated = tosa.negate %row, %zero_point, %zero_point : (tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %sum, %vector, %index, %sum, %zero, %negated : tensor<f32>, tensor<3xf32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<1xf32>
}
