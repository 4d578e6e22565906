format: 1
op: COS
summary: The cosine of each element.
extends: [unary, float-types]
