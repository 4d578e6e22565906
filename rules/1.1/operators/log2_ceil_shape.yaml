format: 1
op: LOG2_CEIL_SHAPE
summary: The base-2 logarithm of each entry, rounded up.
extends: shape-logarithm
computes: "[bit_length(size - 1) for size in input.values if size >= 1]"
