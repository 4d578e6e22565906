format: 1
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
