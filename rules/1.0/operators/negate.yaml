format: 1
op: NEGATE
summary: Negates each element.
extends: [negation, zero-points]
traits: [elementwise]
inputs:
  input1: {type: in_out_t, shape: S}
  input1_zp: {type: in_out_t, shape: [1], constant: unless EXT-DYNAMIC}
  output_zp: {type: in_out_t, shape: [1], constant: unless EXT-DYNAMIC}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
let:
  zero_points:
    input1_zp: {element: input1_zp.element, value: input1_zp.value}
    output_zp: {element: output_zp.element, value: output_zp.value}
checks:
  - amends: zero-point
    passes: {in_out_t: i8, input1_zp: 1x_ = 3}
    fails: [{in_out_t: i16, input1_zp: 1x_ = 3}, {in_out_t: i16, output_zp: 1x_ = -1}]
  - amends: overflow
    passes: [{in_out_t: i32, input1: 2x3x_ = -2147483647}, {in_out_t: i16, input1: 2x3x_ = -32768}, {in_out_t: i32}]
range: limits(in_out_t) if in_out_t in ['i8', 'ui8'] else [-input1.high, -input1.low]
example: {input1: 2x3x_, output: 2x3x_, input1_zp: 1x_ = 0, output_zp: 1x_ = 0}
