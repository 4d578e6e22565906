format: 1
# The XML marks only the inputs as compile-time constants. So is the output: every shape resolves at compile time.
outputs:
  output: {type: shape, shape: [length], constant: always}
needs: EXT-SHAPE
example: {flags: --extension shape}
