format: 1
op: LOGICAL_NOT
summary: Negates each boolean.
extends: [unary, bool-types]
