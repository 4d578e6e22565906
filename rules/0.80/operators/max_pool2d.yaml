format: 1
op: MAX_POOL2D
attributes:
  nan_mode: null
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [i8, i16]}
