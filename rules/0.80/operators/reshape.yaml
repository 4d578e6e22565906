format: 1
op: RESHAPE
inputs:
  shape: null
attributes:
  shape: {kind: sizes, spelled: new_shape}
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [bool, i8, i16, i32]}
let:
  sizes: shape
  length: len(shape)
