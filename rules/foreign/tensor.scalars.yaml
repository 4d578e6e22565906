format: 1
op: [tensor.dim, tensor.extract]
summary: Reads one size or one element of a tensor. It only computes, so it goes once nothing uses it.
inputs:
  source: {}
  indices: {type: any, list: true}
outputs:
  result: {type: any}
