format: 1
op: REVERSE
summary: Reverses the order along an axis.
extends: [axis, layout-types]
inputs:
  input1: {type: in_out_t, shape: S, min_rank: 1}
outputs:
  output: {type: in_out_t, shape: S, min_rank: 1}
let:
  rank: first_known([input1.rank, output.rank])
checks:
  - amends: axis-in-range
    fails:
      - {axis: 2}
      - {flags: --profile dialect, input1: "*x_", axis: 2}
      - {flags: --profile dialect, output: "*x_", axis: 2}
computes: flipped(input1, axis)
nonnegative: input1.is_nonnegative
example: {input1: 2x3x_, axis: 1, output: 2x3x_}
