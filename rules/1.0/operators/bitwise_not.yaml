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
  unsigned:
    for: type/unsigned
    prepares: true
    summary: On ui8 or ui16, it is computed in i32, between CASTs that have their own fixes.
    tolerance: 0
    when: in_out_t in ['ui8', 'ui16'] and not input1.is_quantized and not output.is_quantized
    help: computes it in i32
    build:
      wide: {op: BITWISE_NOT, input1: {op: CAST, input: input1, output_type: i32}}
      output: {op: CAST, input: wide, output_type: in_out_t}
    example: {in_out_t: ui8}
example: {input1: 2x3x_, output: 2x3x_}
