format: 1
op: BITWISE_XOR
summary: The bitwise XOR of two tensors.
extends: [binary, integer-types]
