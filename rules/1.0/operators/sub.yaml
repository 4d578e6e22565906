format: 1
op: SUB
summary: Subtracts one tensor from another.
extends: add-or-sub
checks:
  - amends: overflow
    passes: {in_out_t: i32, input1: 2x3x_ = -2147483647, input2: 1x3x_ = 1}
    fails: {in_out_t: i32, input1: 2x3x_ = -2147483648, input2: 1x3x_ = 1}
