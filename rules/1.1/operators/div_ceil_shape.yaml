format: 1
op: DIV_CEIL_SHAPE
summary: Divides one shape by another, rounding up.
extends: shape-division
computes: "[(a + b - 1) // b for a, b in entries if a >= 0 and b >= 1]"
