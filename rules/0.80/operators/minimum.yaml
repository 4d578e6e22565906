format: 1
op: MINIMUM
attributes:
  nan_mode: null
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: i32}
