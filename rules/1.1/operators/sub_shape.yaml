format: 1
op: SUB_SHAPE
summary: Subtracts one shape from another.
extends: shape-arithmetic
let:
  result: "[a - b for a, b in entries]"
