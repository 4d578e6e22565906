format: 1
op:
  [arith.addf, arith.divf, arith.maxf, arith.maximumf, arith.maxnumf, arith.minf, arith.minimumf, arith.minnumf,
   arith.mulf, arith.subf]
summary: Elementwise arithmetic on two tensors of floats.
inputs:
  lhs: {type: T, shape: S}
  rhs: {type: T, shape: S}
attributes:
  # 0 is to the nearest, with ties to even, as in TOSA.
  roundingmode: {kind: int, default: 0}
outputs:
  result: {type: T, shape: S}
let:
  is_plain: is_float(T) and roundingmode == 0
fixes:
  arithmetic:
    for: operator/foreign
    summary: It becomes ADD, SUB or MUL.
    safety: safe
    with_pinning: true
    when: op in ['arith.addf', 'arith.subf', 'arith.mulf'] and is_plain
    build:
      sum: {op: ADD, input1: lhs, input2: rhs}
      difference: {op: SUB, input1: lhs, input2: rhs}
      multiple: {op: MUL, input1: lhs, input2: rhs, shift: 0}
      result: sum if op == 'arith.addf' else difference if op == 'arith.subf' else multiple
    example: {}
  ignore-nan:
    for: operator/foreign
    summary: It becomes a MAXIMUM or MINIMUM that ignores NaN.
    safety: safe
    when: op in ['arith.maxnumf', 'arith.minnumf'] and is_plain
    build:
      greater: {op: MAXIMUM, input1: lhs, input2: rhs, nan_mode: IGNORE}
      lesser: {op: MINIMUM, input1: lhs, input2: rhs, nan_mode: IGNORE}
      result: greater if op == 'arith.maxnumf' else lesser
    example: {}
  propagate-nan:
    for: operator/foreign
    summary: It becomes MAXIMUM or MINIMUM, which may give either of two zeros that differ in sign.
    safety: unsafe
    tolerance: 0
    when: op in ['arith.maxf', 'arith.maximumf', 'arith.minf', 'arith.minimumf'] and is_plain
    help: replaces it with {'MAXIMUM' if 'max' in op else 'MINIMUM'}, which takes -0.0 and 0.0 for equal
    build:
      greater: {op: MAXIMUM, input1: lhs, input2: rhs}
      lesser: {op: MINIMUM, input1: lhs, input2: rhs}
      result: greater if 'max' in op else lesser
    example: {}
  reciprocal:
    for: operator/foreign
    summary: A division becomes a MUL by the RECIPROCAL, which rounds twice, and overflows for a tiny divisor.
    safety: unsafe
    when: op == 'arith.divf' and is_plain
    help: multiplies by the RECIPROCAL, which rounds twice
    build:
      result: {op: MUL, input1: lhs, input2: {op: RECIPROCAL, input1: rhs}, shift: 0}
    example: {}
example: {lhs: 4x5x_, rhs: 4x5x_, result: 4x5x_}
