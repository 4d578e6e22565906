format: 1
op: MOD_SHAPE
summary: The remainders of one shape divided by another.
extends: shape-division
computes: "[a % b for a, b in entries if a >= 0 and b >= 1]"
