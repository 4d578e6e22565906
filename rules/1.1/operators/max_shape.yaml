format: 1
op: MAX_SHAPE
summary: The greater of two shapes' entries.
extends: shape-binary
computes: "[max(a, b) for a, b in entries]"
