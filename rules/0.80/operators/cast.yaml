format: 1
op: CAST
types:
  - {in_t: f32, out_t: [f16, bf16, i8, i16, i32], needs: MI or MT}
  - {in_t: [f16, bf16], out_t: [f32, i8, i16, i32], needs: MI or MT}
  - {in_t: [i8, i16, i32], out_t: [f16, bf16, f32], needs: MI or MT}
  - {in_t: bool, out_t: [i8, i16, i32]}
  - {in_t: i8, out_t: [bool, i16, i32]}
  - {in_t: i16, out_t: [bool, i8, i32]}
  - {in_t: i32, out_t: [bool, i8, i16]}
  - {in_t: f64, out_t: Tosa_Tensor_Plus_F64, needs: DEDUCED}
  - {in_t: Tosa_Tensor_Plus_F64, out_t: f64, needs: DEDUCED}
