format: 1
op: BITWISE_AND
summary: The bitwise AND of two tensors.
extends: [broadcast, narrow-integers]
traits: [elementwise]
inputs:
  input1: {type: in_out_t}
  input2: {type: in_out_t}
outputs:
  output: {type: in_out_t}
types:
  - {in_out_t: [i32, i16, i8], needs: PRO-INT}
fixes:
  logical:
    for: type/unsupported
    summary: BITWISE_AND of bool becomes LOGICAL_AND.
    safety: safe
    when: in_out_t == 'bool'
    build:
      output: {op: LOGICAL_AND, input1: input1, input2: input2}
    example: {in_out_t: bool}
  # TOSA has it for i8 and i16.
  widen: null
range: "[0, min(input.high for input in inputs if input.low >= 0)]"
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
