format: 1
op: FULLY_CONNECTED
summary: Multiplies each row by a matrix of weights, and adds a bias.
extends: weighted
inputs:
  input: {type: in_t, shape: [N, IC]}
  weight: {type: weight_t, shape: [OC, IC]}
attributes:
  stride: null
  local_bound: null
outputs:
  output: {type: out_t, shape: [N, OC]}
limits:
  MAX_STRIDE: null
example: {input: 2x3x_, weight: 6x3x_, output: 2x6x_}
