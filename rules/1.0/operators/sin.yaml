format: 1
op: SIN
summary: The sine of each element.
extends: [unary, float-types]
