format: 1
# Arithmetic on two shapes, which can outgrow them.
extends: shape-binary
parameters:
  result: {summary: The output's entries.}
limits:
  MAX_LOG2_SIZE: max([0] + [bit_length(size) for size in result])
computes: result
