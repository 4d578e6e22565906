format: 1
op: MUL
summary: Multiplies two tensors; an i32 product may be shifted right.
extends: broadcast
traits: [elementwise, multiplies]
inputs:
  input1: {type: in_t}
  input2: {type: in_t}
  shift: {type: i8, values: [shift_amount], constant: unless EXT-DYNAMIC}
outputs:
  output: {type: out_t}
types:
  - {in_t: [f32, f16], out_t: in_t, needs: PRO-FP}
  - {in_t: bf16, out_t: bf16, needs: EXT-BF16}
  - {in_t: [i8, i16], out_t: i32, needs: PRO-INT}
  - {in_t: i32, out_t: i32, needs: PRO-INT or PRO-FP}
checks:
  - id: shift-needs-i32
    summary: Only an i32 product is shifted.
    clause: REQUIRE
    breach: invalid
    require: in_t == 'i32' or shift_amount == 0
    message: shift is {shift_amount}, but must be 0 for {in_t}
    help: Set it to 0, and scale the product with another operator.
    fails: [{shift: 1x_ = 1}, {shift: 1x_ = -1}]
  - id: shift-range
    summary: The shift is between 0 and 63.
    clause: REQUIRE
    breach: invalid
    after: shift-needs-i32
    require: 0 <= shift_amount <= 63
    message: shift is {shift_amount}, outside 0 to 63
    help: A shift goes right only, and by less than the product's 64 bits.
    passes: {in_t: i32, shift: 1x_ = 63}
    fails: [{in_t: i32, shift: 1x_ = 64}, {in_t: i32, shift: 1x_ = -1}]
  - id: overflow
    summary: A shifted product that constants decide fits i32.
    clause: REQUIRE
    breach: invalid
    after: [broadcast, shift-range]
    when: in_t == 'i32' and input1.is_constant and input2.is_constant and shift_amount > 0
    each: a, b in pairs(input1, input2)
    require: fits((a * b + (1 << shift_amount - 1)) >> shift_amount, 'i32')
    message: the product of the constants {a} and {b}, shifted by {shift_amount}, overflows i32
    help: Shift further.
    passes:
      - {in_t: i32, input1: 2x3x_ = 65536, input2: 1x3x_ = 65536, shift: 1x_ = 2}
      - {in_t: i32, input1: 2x3x_ = 65536, input2: 1x3x_ = 65536}
      - {in_t: i32, input1: 2x3x_ = 65536, shift: 1x_ = 1}
      - {in_t: i32, input2: 1x3x_ = 65536, shift: 1x_ = 1}
      - {in_t: i32, input1: 2x3x_ = 1908874353, input2: 1x3x_ = 9, shift: 1x_ = 3}
    fails:
      - {in_t: i32, input1: 2x3x_ = 65536, input2: 1x3x_ = 65536, shift: 1x_ = 1}
      - {in_t: i32, input1: 2x3x_ = 1431655765, input2: 1x3x_ = 12, shift: 1x_ = 3}
fixes:
  logical:
    for: type/unsupported
    summary: MUL of bool becomes LOGICAL_AND.
    safety: safe
    when: in_t == out_t == 'bool' and shift_amount == 0
    build:
      output: {op: LOGICAL_AND, input1: input1, input2: input2}
    example: {in_t: bool, out_t: bool}
  widen:
    for: type/unsupported
    summary: A product of i8 or i16 in one of those types is computed in i32, and wraps if it does not fit.
    when: in_t in ['i8', 'i16'] and out_t in ['i8', 'i16'] and not any(x.is_quantized for x in inputs + outputs)
    help: computes it in i32
    build:
      output: {op: CAST, input: {like: this, output_type: i32}, output_type: out_t}
    example: [{in_t: i16, out_t: i16}, {in_t: i8, out_t: i16}]
  unsigned:
    for: type/unsigned
    prepares: true
    summary: A product of ui8 or ui16 is computed in i32, between CASTs that have their own fixes.
    tolerance: 0
    when: in_t in ['ui8', 'ui16'] and shift_amount == 0 and not any(x.is_quantized for x in inputs + outputs)
    help: computes it in i32
    build:
      wide: {op: CAST, each: operand in operands, input: operand, output_type: i32}
      multiple: {like: this, input1: "wide[0]", input2: "wide[1]"}
      output: {op: CAST, input: multiple, output_type: out_t, if_needed: true}
    example: {in_t: ui8, out_t: ui8}
multiplications: output.size
range: >-
  limits(out_t) if shift_amount != 0
  else [0, max(product_range(input1.range, input1.range))] if same_value(input1, input2)
  else product_range(input1.range, input2.range)
computes: held([a * b for a, b in aligned(operands)], out_t) if shift_amount == 0 else false
example: {input1: 2x3x_, input2: 1x3x_, shift: 1x_ = 0, output: 2x3x_}
