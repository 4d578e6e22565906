format: 1
op: RESHAPE
inputs:
  shape: null
attributes:
  shape: {kind: sizes, spelled: new_shape}
let:
  sizes: shape
  length: len(shape)
