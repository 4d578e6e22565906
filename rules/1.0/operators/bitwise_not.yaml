format: 1
op: BITWISE_NOT
summary: Inverts every bit.
traits: [elementwise]
inputs:
  input1: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: [i32, i16, i8], needs: PRO-INT}
fixes:
  logical:
    for: type/unsupported
    summary: BITWISE_NOT of bool becomes LOGICAL_NOT.
    safety: safe
    when: in_out_t == 'bool'
    build:
      output: {op: LOGICAL_NOT, input1: input1}
    example: {in_out_t: bool}
example: {input1: 2x3x_, output: 2x3x_}
