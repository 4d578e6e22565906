format: 1
extends: shape-operator
inputs:
  input: {type: shape, shape: [length], constant: always}
limits:
  MAX_SHAPE_LEN: input.size
example: {input: [1, 5], output: shape<2>}
