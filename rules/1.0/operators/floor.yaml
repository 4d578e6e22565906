format: 1
op: FLOOR
summary: Rounds each element down.
extends: [unary, float-types]
nonnegative: input1.is_nonnegative
