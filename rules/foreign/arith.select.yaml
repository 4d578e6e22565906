format: 1
op: arith.select
summary: Takes each element from one of two tensors, as a third says.
inputs:
  condition: {type: bool, shape: S}
  true_value: {type: T, shape: S}
  false_value: {type: T, shape: S}
outputs:
  result: {type: T, shape: S}
fixes:
  select:
    for: operator/foreign
    summary: "`arith.select` by a tensor becomes SELECT."
    safety: safe
    when: T != 'index' and condition.element == 'bool'
    build:
      result: {op: SELECT, input1: condition, input2: true_value, input3: false_value}
    example: {}
example: {condition: 4x5x_, true_value: 4x5x_, false_value: 4x5x_, result: 4x5x_}
