format: 1
op: ADD_SHAPE
summary: Adds two shapes.
extends: shape-arithmetic
let:
  result: "[a + b for a, b in entries]"
