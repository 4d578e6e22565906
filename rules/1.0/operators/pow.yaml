format: 1
op: POW
summary: Raises one tensor to the power of another.
extends: [binary, float-types]
checks:
  - id: finite
    summary: A constant base or exponent is neither infinite nor NaN.
    clause: REQUIRE
    each: operand in [operand for operand in operands if operand.is_constant]
    require: all(is_finite(value) for index, value in extremes(operand))
    message: >-
      the {'base' if operand.name == 'input1' else 'exponent'} is
      {[value for index, value in extremes(operand) if not is_finite(value)][0]} at
      {[index for index, value in extremes(operand) if not is_finite(value)][0]}
    help: Use finite numbers.
    fails: [{input2: 1x3x_ = nan}, {input1: "2x3x_ = [[1, 2, 3], [4, 5, 0x7F800000]]"}]
  - id: negative-base
    summary: A constant base is not negative.
    clause: REQUIRE
    after: finite
    when: input1.is_constant
    each: index, base in extremes(input1)
    require: base >= 0
    message: the base at {index} is {base}, below 0
    help: Raise the absolute value, and restore the sign with a MUL.
    passes: {input1: 2x3x_ = 2}
    fails: [{input1: 2x3x_ = -2}, {input1: 2x3x_ = -0.5}]
  - id: zero-base
    summary: A constant base of 0 has a positive exponent.
    clause: REQUIRE
    after: [broadcast, negative-base]
    when: input1.is_constant and input2.is_constant and len(find(input1, 0)) > 0
    each: base, exponent in pairs(input1, input2)
    require: base > 0 or exponent > 0
    message: a base of 0 meets the exponent {exponent}, which is not positive
    help: Add a small number to the base.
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
    when: input2.is_constant and not input1.is_constant and is_whole(input2)
    require: input1.is_nonnegative
    message: >-
      the base may be negative, which makes the result unpredictable even for the whole exponent
      {extremes(input2)[0][1]}
    help: Multiply the base by itself instead.
    passes: {input2: 1x3x_ = 0.5}
    fails: {input2: 1x3x_ = 3}
nonnegative: input1.is_nonnegative or input2.value % 2 == 0
