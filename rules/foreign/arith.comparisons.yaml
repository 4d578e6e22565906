format: 1
op: [arith.cmpf, arith.cmpi]
summary: Compares two tensors element by element.
inputs:
  lhs: {type: T, shape: S}
  rhs: {type: T, shape: S}
attributes:
  predicate: int
outputs:
  result: {type: bool, shape: S}
fixes:
  integers:
    for: operator/foreign
    summary: "`arith.cmpi` becomes EQUAL, GREATER or GREATER_EQUAL. An unsigned one first flips the top bits."
    safety: safe
    let:
      test: "['eq', 'ne', 'slt', 'sle', 'sgt', 'sge', 'ult', 'ule', 'ugt', 'uge'][predicate]"
    when: op == 'arith.cmpi' and (T in ['i8', 'i16', 'i32', 'i64'] and 0 <= predicate <= 9 or T == 'bool' and predicate in [0, 1])
    build:
      flipped: {op: BITWISE_XOR, each: "operand in [lhs, rhs]", input1: operand, input2: "limits(T)[0]"}
      wide:
        op: CAST
        each: operand in flipped if test[0] == 'u' else [lhs, rhs]
        input: operand
        output_type: "'i64' if T == 'i64' else 'i32'"
        if_needed: true
      ordered: wide[::-1] if test[1] == 'l' else wide
      equal: {op: EQUAL, fold: wide}
      unequal: {op: LOGICAL_NOT, input1: equal}
      above: {op: GREATER, fold: ordered}
      at_least: {op: GREATER_EQUAL, fold: ordered}
      result: equal if test == 'eq' else unequal if test == 'ne' else above if test[2] == 't' else at_least
    example: {T: i8, predicate: 6}
  floats:
    for: operator/foreign
    summary: "`arith.cmpf` becomes TOSA's comparisons, which are false for a NaN, and logical operators."
    safety: safe
    let:
      # Each predicate from 8 on holds for a NaN, and is the negation of one before it.
      test: "['', 'eq', 'gt', 'ge', 'lt', 'le', 'ne', 'ord', 'ne', 'le', 'lt', 'ge', 'gt', 'eq', 'ord'][predicate]"
      ordered: "[rhs, lhs] if test[0] == 'l' else [lhs, rhs]"
    when: op == 'arith.cmpf' and is_float(T) and 1 <= predicate <= 14
    build:
      equal: {op: EQUAL, fold: ordered}
      above: {op: GREATER, fold: ordered}
      at_least: {op: GREATER_EQUAL, fold: ordered}
      or_below:
        op: LOGICAL_OR
        input1: above if test == 'ne' else at_least
        input2: {op: GREATER, input1: rhs, input2: lhs}
      holds: equal if test == 'eq' else or_below if test in ['ne', 'ord'] else above if test[1] == 't' else at_least
      negated: {op: LOGICAL_NOT, input1: holds}
      result: holds if predicate < 8 else negated
    example: {predicate: 11}
example: {lhs: 4x5x_, rhs: 4x5x_, result: 4x5x_}
