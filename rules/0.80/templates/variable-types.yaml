format: 1
parameters:
  in_out_t: {summary: The variable's element type.}
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [bool, i8, i16, i32]}
# Later versions store only i8, f16 and f32. An upgrade keeps bool as i8, bf16 as f32, and wider integers as rows of bytes.
let:
  is_cast: in_out_t in ['bool', 'bf16']
  is_split: in_out_t in ['i16', 'i32']
  stored_t: "'f32' if in_out_t == 'bf16' else 'i8'"
  byte_shifts: "[8 * index for index in range(bits(in_out_t) // 8)]"
example: |
  tosa.variable @state = dense<0.0> : tensor<4xf32>
  func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
    %old = tosa.variable.read @state : tensor<4xf32>
    tosa.variable.write @state, %x : tensor<4xf32>
    return %old : tensor<4xf32>
  }
