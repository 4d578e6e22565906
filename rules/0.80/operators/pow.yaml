format: 1
op: POW
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
# Every base and exponent has a defined result, though it may be NaN.
drop: [finite, negative-base, zero-base, base-may-be-negative]
# This version defines every POW. It is rewritten all the same, so that the graph runs under those that do not.
fixes:
  multiply: {for: []}
upgrade:
  # The product is the exact square, rounded once.
  - when: input2.is_constant and all(value == 2 for index, value in extremes(input2)) and same_type(input1, output)
    build:
      output: {op: MUL, input1: input1, input2: input1, shift: 0}
    example: {input2: 1x3x_ = 2}
  - when: >-
      input1.is_constant and input2.is_constant and extremes(input1)[0][1] > 0
      and all(is_finite(value) for index, value in extremes(input1) + extremes(input2))
    build:
      output: {like: this}
    example: {input1: 2x3x_ = 3, input2: 1x3x_ = -0.5}
  - safety: unsafe
    help: POW is then unpredictable for a base below 0, for 0 to a power of 0 or less, and for an infinity or a NaN
    build:
      output: {like: this}
