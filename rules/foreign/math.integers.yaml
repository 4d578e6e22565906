format: 1
op: [math.absi, math.ctlz]
summary: The absolute value of each integer, which wraps for the least, or its number of leading zero bits.
inputs:
  operand: {type: T, shape: S}
outputs:
  result: {type: T, shape: S}
let:
  wide_t: "'i64' if T == 'i64' else 'i32'"
  is_abs: op == 'math.absi' and T in ['i8', 'i16', 'i32', 'i64']
fixes:
  abs:
    for: operator/foreign
    summary: "`math.absi` becomes an ABS of i32 or i64, where that cannot overflow."
    safety: safe
    when: is_abs and operand.low > limits(wide_t)[0]
    build: &abs
      wide: {op: ABS, input1: {op: CAST, input: operand, output_type: wide_t, if_needed: true}}
      result: {op: CAST, input: wide, output_type: T, if_needed: true}
    example: {T: i8}
  may-overflow:
    for: operator/foreign
    summary: Any other `math.absi` becomes an ABS too, which is unpredictable for the least integer.
    safety: unsafe
    tolerance: 0
    when: is_abs
    help: replaces it with ABS, which is unpredictable for the least {T}
    build: *abs
    example: {T: i32}
  clz:
    for: operator/foreign
    summary: "`math.ctlz` becomes CLZ."
    safety: safe
    when: op == 'math.ctlz' and T in ['i8', 'i16', 'i32']
    build:
      result: {op: CLZ, input1: operand}
    example: {T: i32}
example: {operand: 4x5x_, result: 4x5x_}
