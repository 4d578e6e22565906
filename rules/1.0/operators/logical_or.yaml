format: 1
op: LOGICAL_OR
summary: The OR of two boolean tensors.
extends: [binary, bool-types]
