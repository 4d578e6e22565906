format: 1
op: EXP
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
