format: 1
op:
  [math.abs, math.absf, math.ceil, math.cos, math.erf, math.exp, math.floor, math.isnan, math.log, math.rsqrt, math.sin,
   math.sqrt, math.tanh, math.trunc]
summary: A function of each element of a tensor of floats.
inputs:
  operand: {type: T, shape: S}
outputs:
  result: {type: out_t, shape: S}
fixes:
  exact:
    for: operator/foreign
    summary: It becomes ABS, CEIL or FLOOR, or for `math.trunc` a SELECT between the last two.
    safety: safe
    when: op in ['math.abs', 'math.absf', 'math.ceil', 'math.floor', 'math.trunc'] and is_float(T) and out_t == T
    build:
      magnitude: {op: ABS, input1: operand}
      up: {op: CEIL, input1: operand}
      down: {op: FLOOR, input1: operand}
      inwards: {op: SELECT, input1: {op: GREATER, input1: operand, input2: 0}, input2: down, input3: up}
      result: up if op == 'math.ceil' else down if op == 'math.floor' else inwards if op == 'math.trunc' else magnitude
    example: {}
  unequal:
    for: operator/foreign
    summary: "`math.isnan` becomes a test of whether an element is not EQUAL to itself."
    safety: safe
    when: op == 'math.isnan' and is_float(T)
    build:
      result: {op: LOGICAL_NOT, input1: {op: EQUAL, input1: operand, input2: operand}}
    example: {out_t: bool}
  approximate:
    for: operator/foreign
    summary: >-
      It becomes TOSA's operator of that name, or for `math.sqrt` the RECIPROCAL of RSQRT. A device may round these
      otherwise.
    safety: unsafe
    when: >-
      op in ['math.cos', 'math.erf', 'math.exp', 'math.log', 'math.rsqrt', 'math.sin', 'math.sqrt', 'math.tanh']
      and is_float(T) and out_t == T
    help: replaces it with TOSA's {'RSQRT and RECIPROCAL' if op == 'math.sqrt' else 'own'}, which may round otherwise
    build:
      cos: {op: COS, input1: operand}
      erf: {op: ERF, input: operand}
      exp: {op: EXP, input1: operand}
      log: {op: LOG, input1: operand}
      rsqrt: {op: RSQRT, input1: operand}
      sin: {op: SIN, input1: operand}
      sqrt: {op: RECIPROCAL, input1: rsqrt}
      tanh: {op: TANH, input: operand}
      result: >-
        cos if op == 'math.cos'
        else erf if op == 'math.erf'
        else exp if op == 'math.exp'
        else log if op == 'math.log'
        else rsqrt if op == 'math.rsqrt'
        else sin if op == 'math.sin'
        else sqrt if op == 'math.sqrt'
        else tanh
    example: {}
example: {operand: 4x5x_, result: 4x5x_}
