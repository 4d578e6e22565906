format: 1
inputs:
  input1: {type: shape, shape: [length], constant: always}
  input2: {type: shape, shape: [length], constant: always}
# The XML marks only the inputs as compile-time constants. So is the output: every shape resolves at compile time.
outputs:
  output: {type: shape, shape: [length], constant: always}
needs: EXT-SHAPE
let:
  # Naming the length leaves this without a value where the lengths differ.
  entries: zip(input1.values, input2.values)[:length]
limits:
  MAX_SHAPE_LEN: [input1.size, input2.size]
example: {flags: --extension shape, input1: [6, 7], input2: [2, 3], output: shape<2>}
