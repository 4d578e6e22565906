format: 1
op: MUL_SHAPE
summary: Multiplies two shapes.
extends: shape-arithmetic
let:
  result: "[a * b for a, b in entries]"
