format: 1
op: LOG2_FLOOR_SHAPE
summary: The base-2 logarithm of each entry, rounded down.
extends: shape-logarithm
computes: "[bit_length(size) - 1 for size in input.values if size >= 1]"
