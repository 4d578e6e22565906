format: 1
# An operator whose result depends only on the order of its input's elements.
parameters:
  input: {summary: The input.}
  output: {summary: "Some of its elements, or their positions."}
fixes:
  unsigned:
    for: type/unsigned
    prepares: true
    summary: On ui8, it is computed in i8, between RESCALEs that subtract 128 and add it again.
    tolerance: 0
    when: input.element == 'ui8' and not input.is_quantized and not output.is_quantized
    help: computes it in i8, with 128 subtracted
    build:
      signed:
        {op: RESCALE, input: input, input_unsigned: true, output_unsigned: false, input_zp: 0, output_zp: -128,
         multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false, rounding_mode: SINGLE_ROUND,
         double_round: false, output_type: i8}
      picked: {like: this, input: signed, output_type: "'i8' if output.element == 'ui8' else output.element"}
      restored:
        {op: RESCALE, input: picked, input_unsigned: false, output_unsigned: true, input_zp: -128, output_zp: 0,
         multiplier: [1 << 30], shift: [30], scale32: true, per_channel: false, rounding_mode: SINGLE_ROUND,
         double_round: false, output_type: ui8}
      output: restored if output.element == 'ui8' else picked
    example: {in_t: ui8, in_out_t: ui8, out_t: i32}
  unsigned-wide:
    for: type/unsigned
    prepares: true
    summary: On ui16, it is computed in i32, between CASTs that have their own fixes.
    tolerance: 0
    when: input.element == 'ui16' and not input.is_quantized and not output.is_quantized
    help: computes it in i32
    build:
      picked: {like: this, input: {op: CAST, input: input, output_type: i32}, output_type: i32}
      output: {op: CAST, input: picked, output_type: output.element, if_needed: true}
    example: {in_t: ui16, in_out_t: ui16, out_t: i32}
