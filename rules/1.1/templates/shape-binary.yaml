format: 1
extends: shape-operator
inputs:
  input1: {type: shape, shape: [length], constant: always}
  input2: {type: shape, shape: [length], constant: always}
let:
  # Naming the length leaves this without a value where the lengths differ.
  entries: zip(input1.values, input2.values)[:length]
limits:
  MAX_SHAPE_LEN: [input1.size, input2.size]
example: {input1: [6, 7], input2: [2, 3], output: shape<2>}
