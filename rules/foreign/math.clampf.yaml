format: 1
op: math.clampf
summary: Keeps each element of a tensor of floats between those of two others.
inputs:
  operand: {type: T, shape: S}
  least: {type: T, shape: S}
  greatest: {type: T, shape: S}
outputs:
  result: {type: T, shape: S}
fixes:
  extremes:
    for: operator/foreign
    summary: "`math.clampf` becomes MINIMUM and MAXIMUM, which may give either of two zeros that differ in sign."
    safety: unsafe
    tolerance: 0
    when: is_float(T)
    help: replaces it with MINIMUM and MAXIMUM, which take -0.0 and 0.0 for equal
    build:
      result: {op: MAXIMUM, input1: {op: MINIMUM, input1: operand, input2: greatest}, input2: least}
    example: {}
example: {operand: 4x5x_, least: 4x5x_ = 0, greatest: 4x5x_ = 0.5, result: 4x5x_}
