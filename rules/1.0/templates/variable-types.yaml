format: 1
# A variable's name and types.
attributes:
  name: string
types:
  - {in_out_t: [f32, f16], needs: PRO-FP and EXT-VARIABLE}
  - {in_out_t: i8, needs: PRO-INT and EXT-VARIABLE}
example: |
  // flags: --extension variable
  tosa.variable @state = dense<0.0> : tensor<4xf32>
  func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
    %old = tosa.variable_read @state : tensor<4xf32>
    tosa.variable_write @state, %x : tensor<4xf32>
    return %old : tensor<4xf32>
  }
