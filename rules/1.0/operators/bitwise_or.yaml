format: 1
op: BITWISE_OR
summary: The bitwise OR of two tensors.
extends: [binary, integer-types]
