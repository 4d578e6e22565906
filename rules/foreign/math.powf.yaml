format: 1
op: math.powf
summary: Raises one tensor of floats to the power of another.
inputs:
  lhs: {type: T, shape: S}
  rhs: {type: T, shape: S}
outputs:
  result: {type: T, shape: S}
fixes:
  pow:
    for: operator/foreign
    summary: "`math.powf` becomes POW, which is unpredictable for a negative base, and for numbers that are not finite."
    safety: unsafe
    when: is_float(T)
    help: replaces it with POW, which may round otherwise, and needs a base of 0 or more
    build:
      result: {op: POW, input1: lhs, input2: rhs}
    example: {lhs: 4x5x_ = 1.5}
example: {lhs: 4x5x_, rhs: 4x5x_, result: 4x5x_}
