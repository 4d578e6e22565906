format: 1
op:
  [arith.addi, arith.andi, arith.divsi, arith.maxsi, arith.maxui, arith.minsi, arith.minui, arith.muli, arith.ori,
   arith.remsi, arith.shli, arith.shrsi, arith.shrui, arith.subi, arith.xori]
summary: Elementwise arithmetic on two tensors of integers. A result that does not fit wraps.
inputs:
  lhs: {type: T, shape: S}
  rhs: {type: T, shape: S}
outputs:
  result: {type: T, shape: S}
let:
  is_plain: T in ['i8', 'i16', 'i32', 'i64']
  wide_t: "'i64' if T == 'i64' else 'i32'"
  least: limits(wide_t)[0]
  # TOSA's MUL wraps too, and arith leaves a quotient that overflows undefined.
  cannot_overflow: >-
    fits(lhs.low + rhs.low, wide_t) and fits(lhs.high + rhs.high, wide_t) if op == 'arith.addi'
    else fits(lhs.low - rhs.high, wide_t) and fits(lhs.high - rhs.low, wide_t) if op == 'arith.subi'
    else lhs.low > least or not rhs.low <= -1 <= rhs.high if op == 'arith.remsi'
    else op in ['arith.divsi', 'arith.maxsi', 'arith.minsi', 'arith.muli']
fixes:
  arithmetic:
    for: operator/foreign
    summary: It is computed by TOSA's operator in i32 or i64, where that cannot overflow.
    safety: safe
    when: is_plain and cannot_overflow
    build: &arithmetic
      a: {op: CAST, input: lhs, output_type: wide_t, if_needed: true}
      b: {op: CAST, input: rhs, output_type: wide_t, if_needed: true}
      sum: {op: ADD, input1: a, input2: b}
      difference: {op: SUB, input1: a, input2: b}
      multiple: {op: MUL, input1: a, input2: b, shift: 0, output_type: wide_t}
      quotient: {op: INTDIV, input1: a, input2: b}
      remainder: {op: SUB, input1: a, input2: {op: MUL, input1: quotient, input2: b, shift: 0, output_type: wide_t}}
      greater: {op: MAXIMUM, input1: a, input2: b}
      lesser: {op: MINIMUM, input1: a, input2: b}
      wide: >-
        sum if op == 'arith.addi'
        else difference if op == 'arith.subi'
        else multiple if op == 'arith.muli'
        else quotient if op == 'arith.divsi'
        else remainder if op == 'arith.remsi'
        else greater if op == 'arith.maxsi'
        else lesser
      result: {op: CAST, input: wide, output_type: T, if_needed: true}
    example: {T: i16}
  may-overflow:
    for: operator/foreign
    summary: Any other is computed so too. A result that overflows is then unpredictable, where arith wraps it.
    safety: unsafe
    tolerance: 0
    when: is_plain and op in ['arith.addi', 'arith.remsi', 'arith.subi']
    help: replaces it with TOSA's arithmetic, in which an overflow is unpredictable and does not wrap
    build: *arithmetic
    example: {T: i32}
  unsigned:
    for: operator/foreign
    summary: An unsigned maximum or minimum becomes the signed one, between flips of the top bit.
    safety: safe
    when: op in ['arith.maxui', 'arith.minui'] and is_plain
    build:
      flipped:
        op: CAST
        each: operand in [lhs, rhs]
        input: {op: BITWISE_XOR, input1: operand, input2: "limits(T)[0]"}
        output_type: wide_t
        if_needed: true
      greater: {op: MAXIMUM, fold: flipped}
      lesser: {op: MINIMUM, fold: flipped}
      narrow: {op: CAST, input: greater if op == 'arith.maxui' else lesser, output_type: T, if_needed: true}
      result: {op: BITWISE_XOR, input1: narrow, input2: "limits(T)[0]"}
    example: {T: i8}
  bitwise:
    for: operator/foreign
    summary: >-
      It becomes TOSA's bitwise operator or shift, or on bool its logical operator. A shift's amount is masked where it
      may be too large, since that spoils one element in arith and the whole graph in TOSA.
    safety: safe
    when: >-
      op in ['arith.andi', 'arith.ori', 'arith.xori'] and (is_plain or T == 'bool')
      or op in ['arith.shli', 'arith.shrsi', 'arith.shrui'] and is_plain
    build:
      both: {op: BITWISE_AND, input1: lhs, input2: rhs}
      either: {op: BITWISE_OR, input1: lhs, input2: rhs}
      one: {op: BITWISE_XOR, input1: lhs, input2: rhs}
      masked: {op: BITWISE_AND, input1: rhs, input2: bits(T) - 1}
      amount: rhs if first_known([rhs.low >= 0 and rhs.high < bits(T), false]) else masked
      left: {op: LOGICAL_LEFT_SHIFT, input1: lhs, input2: amount}
      signed_right: {op: ARITHMETIC_RIGHT_SHIFT, input1: lhs, input2: amount, round: false}
      unsigned_right: {op: LOGICAL_RIGHT_SHIFT, input1: lhs, input2: amount}
      result: >-
        both if op == 'arith.andi'
        else either if op == 'arith.ori'
        else one if op == 'arith.xori'
        else left if op == 'arith.shli'
        else signed_right if op == 'arith.shrsi'
        else unsigned_right
    example: {T: i32}
example: {lhs: 4x5x_, rhs: 4x5x_ = 3, result: 4x5x_}
