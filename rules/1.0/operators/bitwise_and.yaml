format: 1
op: BITWISE_AND
summary: The bitwise AND of two tensors.
extends: [binary, integer-types]
