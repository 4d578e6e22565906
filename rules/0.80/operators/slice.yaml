format: 1
op: SLICE
inputs:
  start: null
  size: null
attributes:
  start: sizes
  size: sizes
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [bool, i8, i16, i32]}
let:
  starts: start
  sizes: size
  lengths: "[len(start), len(size)]"
