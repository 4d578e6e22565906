format: 1
op: MINIMUM
summary: The lesser of two tensors' elements.
extends: [binary, nan-mode, i32-and-float-types]
traits: [picks-extreme]
nonnegative: input1.is_nonnegative and input2.is_nonnegative
