format: 1
# An operator of two inputs that TOSA has for i32, and not for narrower integers.
parameters:
  input1: {summary: The first input.}
  input2: {summary: The second input.}
  output: {summary: The result.}
fixes:
  widen:
    for: type/unsupported
    summary: >-
      On i8 or i16, it is computed in i32. The inputs are read as signed, which those of an unsigned framework type are
      not, and a result that does not fit wraps.
    when: input1.element in ['i8', 'i16'] and not any(tensor.is_quantized for tensor in inputs + outputs)
    help: computes it in i32
    build: &widen
      wide:
        like: this
        input1: {op: CAST, input: input1, output_type: i32}
        input2: {op: CAST, input: input2, output_type: i32}
      narrow: {op: CAST, input: wide, output_type: output.element}
      output: wide if wide.element == output.element else narrow
    example: [{in_t: i8, in_out_t: i8}, {in_t: i16, in_out_t: i16}]
  unsigned:
    for: type/unsigned
    prepares: true
    summary: On ui8 or ui16, it is computed in i32, between CASTs that have their own fixes. A result that does not fit wraps.
    tolerance: 0
    when: input1.element in ['ui8', 'ui16'] and not any(tensor.is_quantized for tensor in inputs + outputs)
    help: computes it in i32
    build: *widen
    example: [{in_t: ui8, in_out_t: ui8}]
