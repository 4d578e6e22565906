format: 1
op: LOGICAL_AND
summary: The AND of two boolean tensors.
extends: [binary, bool-types]
