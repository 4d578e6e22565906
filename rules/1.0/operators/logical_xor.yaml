format: 1
op: LOGICAL_XOR
summary: The XOR of two boolean tensors.
extends: [binary, bool-types]
