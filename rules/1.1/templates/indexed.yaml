format: 1
types:
  - {in_out_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, bool, i8, i16, i32], index_t: [i32, i64], needs: DEDUCED}
  - {in_out_t: i64, index_t: i64, needs: EXT-INT64}
  # Newer than the XML: the conformance generator has these.
  - {in_out_t: Tosa_BlockScaled, index_t: [i32, i64], needs: DEDUCED}
