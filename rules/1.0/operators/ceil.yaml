format: 1
op: CEIL
summary: Rounds each element up.
extends: [unary, float-types]
nonnegative: input1.is_nonnegative
