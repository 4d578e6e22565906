format: 1
op: CLZ
summary: Counts each element's leading zero bits.
traits: [elementwise]
inputs:
  input1: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: i32, needs: PRO-INT}
fixes:
  widen:
    for: type/unsupported
    summary: CLZ of i8 or i16 is counted in i32, less the bits that this adds.
    safety: safe
    when: in_out_t in ['i8', 'i16'] and not input1.is_quantized and not output.is_quantized
    build:
      wide: {op: BITWISE_AND, input1: {op: CAST, input: input1, output_type: i32}, input2: (1 << bits(in_out_t)) - 1}
      count: {op: SUB, input1: {op: CLZ, input1: wide}, input2: 32 - bits(in_out_t)}
      output: {op: CAST, input: count, output_type: in_out_t}
    example: [{in_out_t: i8}, {in_out_t: i16}]
range: at_least(0)
example: {input1: 2x3x_, output: 2x3x_}
