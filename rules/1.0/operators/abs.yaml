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
fixes:
  widen:
    for: type/unsupported
    summary: >-
      On i8 or i16, it is computed in i32. The inputs are read as signed, which those of an unsigned framework type are
      not, and a result that does not fit wraps.
    tolerance: 0
    when: in_out_t in ['i8', 'i16'] and not input1.is_quantized and not output.is_quantized
    help: computes it in i32
    build: &widen
      wide: {op: ABS, input1: {op: CAST, input: input1, output_type: i32}}
      output: {op: CAST, input: wide, output_type: in_out_t}
    example: [{in_out_t: i8}, {in_out_t: i16}]
  unsigned:
    for: type/unsigned
    prepares: true
    summary: On ui8 or ui16, it is computed in i32, between CASTs that have their own fixes.
    tolerance: 0
    when: in_out_t in ['ui8', 'ui16'] and not input1.is_quantized and not output.is_quantized
    help: computes it in i32
    build: *widen
    example: {in_out_t: ui8}
range: "[max(0, input1.low, -input1.high), max(-input1.low, input1.high)]"
example: {input1: 2x3x_, output: 2x3x_}
