format: 1
op: LOG
summary: The natural logarithm of each element.
extends: [unary, float-types]
