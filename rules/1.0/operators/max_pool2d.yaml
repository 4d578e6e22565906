format: 1
op: MAX_POOL2D
summary: The greatest element of each window.
extends: [pool, nan-mode]
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
  - {in_out_t: i8, needs: PRO-INT}
  - {in_out_t: i16, needs: EXT-INT16}
nonnegative: input.is_nonnegative
