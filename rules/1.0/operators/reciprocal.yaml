format: 1
op: RECIPROCAL
summary: One over each element.
extends: [unary, float-types]
nonnegative: input1.is_nonnegative
