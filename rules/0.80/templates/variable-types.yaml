format: 1
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [bool, i8, i16, i32]}
example: |
  tosa.variable @state = dense<0.0> : tensor<4xf32>
  func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
    %old = tosa.variable.read @state : tensor<4xf32>
    tosa.variable.write @state, %x : tensor<4xf32>
    return %old : tensor<4xf32>
  }
