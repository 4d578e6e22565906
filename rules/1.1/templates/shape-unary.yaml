format: 1
inputs:
  input: {type: shape, shape: [length], constant: always}
# The XML marks only the inputs as compile-time constants. So is the output: every shape resolves at compile time.
outputs:
  output: {type: shape, shape: [length], constant: always}
needs: EXT-SHAPE
limits:
  MAX_SHAPE_LEN: input.size
example: {flags: --extension shape, input: [1, 5], output: shape<2>}
