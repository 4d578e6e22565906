format: 1
op: DIV_FLOOR_SHAPE
summary: Divides one shape by another, rounding down.
extends: shape-division
computes: "[a // b for a, b in entries if a >= 0 and b >= 1]"
