format: 1
op: LOGICAL_RIGHT_SHIFT
summary: Shifts right, filling with zeros.
extends: [broadcast, shift-amount, narrow-integers]
traits: [elementwise]
inputs:
  input1: {type: in_out_t}
  input2: {type: in_out_t}
outputs:
  output: {type: in_out_t}
types:
  - {in_out_t: [i32, i16, i8], needs: PRO-INT or PRO-FP}
fixes:
  # TOSA has it for i8 and i16.
  widen: null
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
