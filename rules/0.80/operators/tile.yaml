format: 1
op: TILE
inputs:
  multiples: null
attributes:
  multiples: sizes
let:
  times: multiples
  length: len(multiples)
