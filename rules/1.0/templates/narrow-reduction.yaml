format: 1
# A reduction that is computed in i32, where TOSA lacks it for narrower integers.
parameters:
  input: {summary: The input.}
  output: {summary: The result.}
fixes:
  widen:
    for: type/unsupported
    summary: >-
      On i8 or i16, it is computed in i32. The inputs are read as signed, which those of an unsigned framework type are
      not, and a result that does not fit wraps.
    tolerance: 0
    when: input.element in ['i8', 'i16'] and not input.is_quantized and not output.is_quantized
    help: computes it in i32
    build: &widen
      wide: {op: CAST, input: input, output_type: i32}
      output: {op: CAST, input: {like: this, input: wide}, output_type: output.element}
    example: [{in_out_t: i8}, {in_out_t: i16}]
  unsigned:
    for: type/unsigned
    prepares: true
    summary: On ui8 or ui16, it is computed in i32, between CASTs that have their own fixes. A result that does not fit wraps.
    tolerance: 0
    when: input.element in ['ui8', 'ui16'] and not input.is_quantized and not output.is_quantized
    help: computes it in i32
    build: *widen
    example: {in_out_t: ui8}
