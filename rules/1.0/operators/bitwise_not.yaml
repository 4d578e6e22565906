format: 1
op: BITWISE_NOT
summary: Inverts every bit.
extends: [unary, integer-types]
