format: 1
op: GREATER
types:
  - {in_t: [f32, f16, bf16], out_t: bool, needs: MI or MT}
  - {in_t: i32, out_t: bool}
