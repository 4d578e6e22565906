format: 1
op: MIN_SHAPE
summary: The lesser of two shapes' entries.
extends: shape-binary
computes: "[min(a, b) for a, b in entries]"
