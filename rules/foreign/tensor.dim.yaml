format: 1
op: tensor.dim
summary: Reads one size of a tensor. It only computes, so it goes once nothing uses it.
inputs:
  source: {}
  index: {}
outputs:
  result: {}
