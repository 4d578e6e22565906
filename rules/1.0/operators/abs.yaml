format: 1
op: ABS
summary: The absolute value of each element.
extends: negation
traits: [elementwise]
inputs:
  input1: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: i32, needs: PRO-INT}
range: "[max(0, input1.low, -input1.high), max(-input1.low, input1.high)]"
example: {input1: 2x3x_, output: 2x3x_}
