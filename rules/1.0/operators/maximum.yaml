format: 1
op: MAXIMUM
summary: The greater of two tensors' elements.
extends: [binary, nan-mode, i32-and-float-types]
traits: [picks-extreme]
nonnegative: input1.is_nonnegative or input2.is_nonnegative
