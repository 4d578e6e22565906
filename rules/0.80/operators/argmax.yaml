format: 1
op: ARGMAX
attributes:
  nan_mode: null
types:
  - {in_t: [f32, f16, bf16], out_t: i32, needs: MI or MT}
  - {in_t: [i8, i16], out_t: i32}
