format: 1
op: BITWISE_XOR
summary: The bitwise XOR of two tensors.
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
    summary: BITWISE_XOR of bool becomes LOGICAL_XOR.
    safety: safe
    when: in_out_t == 'bool'
    build:
      output: {op: LOGICAL_XOR, input1: input1, input2: input2}
    example: {in_out_t: bool}
  # TOSA has it for i8 and i16.
  widen: null
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
