format: 1
op: EXP
summary: e to the power of each element.
extends: [unary, float-types]
nonnegative: true
