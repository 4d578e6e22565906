format: 1
op: ADD
summary: Adds two tensors.
extends: add-or-sub
checks:
  - amends: overflow
    passes:
      - {in_out_t: i32, input1: 2x3x_ = 2147483646, input2: 1x3x_ = 1}
      - {in_out_t: i32, input1: 2x3x_ = 2147483647}
      - {in_out_t: i32, input2: 1x3x_ = 2147483647}
      - {input1: 2x3x_ = 3.0e38, input2: 1x3x_ = 3.0e38}
    fails: {in_out_t: i32, input1: 2x3x_ = 2147483647, input2: 1x3x_ = 1}
nonnegative: input1.is_nonnegative and input2.is_nonnegative
