format: 1
op: SLICE
inputs:
  start: null
  size: null
attributes:
  start: sizes
  size: sizes
let:
  starts: start
  sizes: size
  lengths: "[len(start), len(size)]"
