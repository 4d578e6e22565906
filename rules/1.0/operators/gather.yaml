format: 1
op: GATHER
summary: Picks rows by index.
extends: indexed
inputs:
  values: {type: in_out_t, shape: [N, K, C]}
  indices: {type: index_t, shape: [N, W]}
outputs:
  output: {type: in_out_t, shape: [N, W, C]}
nonnegative: values.is_nonnegative
example: {values: 1x5x3x_, indices: 1x2x_, output: 1x2x3x_}
