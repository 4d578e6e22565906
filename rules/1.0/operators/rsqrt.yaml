format: 1
op: RSQRT
summary: One over the square root of each element.
extends: [unary, float-types]
nonnegative: true
