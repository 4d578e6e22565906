format: 1
op: ABS
summary: The absolute value of each element.
extends: [unary, negation, i32-and-float-types]
nonnegative: true
