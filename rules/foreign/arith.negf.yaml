format: 1
op: arith.negf
summary: Negates each element of a tensor of floats.
inputs:
  operand: {type: T, shape: S}
outputs:
  result: {type: T, shape: S}
fixes:
  negate:
    for: operator/foreign
    summary: "`arith.negf` becomes NEGATE."
    safety: safe
    when: is_float(T)
    build:
      result: {op: NEGATE, input1: operand, input1_zp: 0, output_zp: 0}
    example: {}
example: {operand: 4x5x_, result: 4x5x_}
