format: 1
op: ARGMAX
more_types:
  - {in_t: [i8, i16, i32, i64], out_t: i64, needs: EXT-INT64}
  - {in_t: [f32, f16, bf16, fp8e4m3, fp8e5m2], out_t: i64, needs: DEDUCED}
