format: 1
traits: [moves-data]
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
