format: 1
extends: [reduction, nan-mode]
traits: [picks-extreme]
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
