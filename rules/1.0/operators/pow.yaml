format: 1
op: POW
summary: Raises one tensor to the power of another.
extends: broadcast
traits: [elementwise]
inputs:
  input1: {type: in_out_t}
  input2: {type: in_out_t}
outputs:
  output: {type: in_out_t}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
checks:
  - id: finite
    summary: A constant base or exponent is neither infinite nor NaN.
    clause: REQUIRE
    breach: invalid
    each: operand in [operand for operand in operands if operand.is_constant]
    require: all(is_finite(value) for index, value in extremes(operand))
    let:
      role: "'base' if operand.name == 'input1' else 'exponent'"
      bad_value: "[value for index, value in extremes(operand) if not is_finite(value)][0]"
      bad_index: "[index for index, value in extremes(operand) if not is_finite(value)][0]"
    message: the {role} is {bad_value} at {bad_index}
    help: Use finite numbers.
    fails: [{input2: 1x3x_ = nan}, {input1: "2x3x_ = [[1, 2, 3], [4, 5, 0x7F800000]]"}]
  - id: negative-base
    summary: A constant base is not negative.
    clause: REQUIRE
    breach: invalid
    after: finite
    when: input1.is_constant
    each: index, base in extremes(input1)
    require: base >= 0
    message: the base at {index} is {base}, below 0
    help: Raise the absolute value. For an odd exponent, restore the sign with a MUL.
    passes: {input1: 2x3x_ = 2}
    fails: [{input1: 2x3x_ = -2}, {input1: 2x3x_ = -0.5}]
  - id: zero-base
    summary: A constant base of 0 has a positive exponent.
    clause: REQUIRE
    breach: invalid
    after: [broadcast, negative-base]
    when: input1.is_constant and input2.is_constant and len(find(input1, 0)) > 0
    each: base, exponent in pairs(input1, input2)
    require: base > 0 or exponent > 0
    message: a base of 0 meets the exponent {exponent}, which is not positive
    help: Add a small number to the base, which changes every result a little.
    passes:
      - {input1: 2x3x_ = 0, input2: 1x3x_ = 2}
      - {input1: 2x3x_ = 0}
      - {input1: "2x3x_ = [[0, 0.5, 1], [0, 0.5, 1]]", input2: "1x3x_ = [[0.5, -1, 0]]"}
    fails: {input1: 2x3x_ = 0, input2: 1x3x_ = 0}
  - id: base-may-be-negative
    severity: warning
    summary: >-
      A whole exponent suggests a base of either sign, as in GELU or RMSNorm. TOSA defines POW only for a base of 0 or
      more, and the reference model refuses to run any other.
    clause: REQUIRE(value1 >= 0)
    breach: unsupported
    when: input2.is_constant and not input1.is_constant and is_whole(input2)
    require: input1.is_nonnegative
    message: >-
      the base may be negative, which makes the result unpredictable even for the whole exponent
      {extremes(input2)[0][1]}
    help: Multiply the base by itself instead.
    passes: {input2: 1x3x_ = 0.5}
    fails: {input2: 1x3x_ = 3}
fixes:
  multiply:
    for: [negative-base, base-may-be-negative]
    summary: POW by a whole constant from -16 to 16, of a base that may be negative, becomes multiplications.
    let: &powers
      exponent: extremes(input2)[0][1]
      is_small: exponent == extremes(input2)[1][1] and is_whole(input2) and abs(exponent) <= 16
      bits: "[bit for bit in [16, 8, 4, 2, 1] if abs(exponent) // bit % 2 == 1]"
      products: bit_length(bits[0]) + len(bits) - 2
      replacement: "'a constant 1' if exponent == 0 else 'its base' if exponent == 1 else products"
      noun: "'' if exponent in [0, 1] else 'multiplication' if products == 1 else 'multiplications'"
      inversion: "'and a reciprocal' if exponent < 0 else ''"
    when: is_small and not input1.is_nonnegative and same_type(input1, output)
    otherwise: >-
      {'the exponent is not one whole number from -16 to 16' if not known(is_small) or not is_small else
      "the base does not have the result's type and shape"}
    message: replaced POW by {exponent} with {replacement} {noun} {inversion}
    help: multiplies the base by itself
    build: &multiply
      x2: {op: MUL, input1: input1, input2: input1, shift: 0}
      x4: {op: MUL, input1: x2, input2: x2, shift: 0}
      x8: {op: MUL, input1: x4, input2: x4, shift: 0}
      x16: {op: MUL, input1: x8, input2: x8, shift: 0}
      power:
        op: MUL
        fold: "[x16 if n == 16 else x8 if n == 8 else x4 if n == 4 else x2 if n == 2 else input1 for n in bits]"
        shift: 0
      reciprocal: {op: RECIPROCAL, input1: power}
      one: {op: CONST, values: 1, output_type: in_out_t, output_shape: output.shape}
      output: one if exponent == 0 else reciprocal if exponent < 0 else power
    example: [{input2: 1x3x_ = 2}, {input2: 1x3x_ = 13}, {input2: 1x3x_ = -3}, {input2: 1x3x_ = 0}]
  multiply-integers:
    for: type/unsupported
    summary: POW of i32 by a constant from 0 to 16 becomes multiplications, which wrap.
    safety: safe
    let: *powers
    when: in_out_t == 'i32' and is_small and exponent >= 0 and same_type(input1, output) and not input1.is_quantized
    build: *multiply
    example: {in_out_t: i32, input2: 1x3x_ = 3}
# -0.0 to a negative power may be minus infinity, and a power of integers may wrap.
range: >-
  nonnegative_if(is_float(in_out_t) and (input1.low > 0 or min(input1.low, input2.low) >= 0 or input2.value % 2 == 0))
example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
