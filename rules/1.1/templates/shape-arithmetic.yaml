format: 1
# The operator defines `result`, which can outgrow the inputs.
extends: shape-binary
limits:
  MAX_LOG2_SIZE: max([0] + [bit_length(size) for size in result])
computes: result
