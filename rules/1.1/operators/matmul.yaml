format: 1
op: MATMUL
extends: matrix-product
inputs:
  A: {type: in_t, min_rank: 2}
  B: {type: B_t, min_rank: 2}
  B_zp: {type: B_t, shape: [1], constant: unless EXT-DYNAMIC}
outputs:
  output: {type: out_t, min_rank: 2}
types:
  - {in_t: f32, B_t: f32, out_t: f32, needs: PRO-FP}
  - {in_t: f16, B_t: f16, out_t: [f16, f32], needs: PRO-FP}
  - {in_t: bf16, B_t: bf16, out_t: f32, needs: EXT-BF16}
  - {in_t: [fp8e4m3, fp8e5m2], B_t: [fp8e4m3, fp8e5m2], out_t: [f16, f32], needs: DEDUCED}
  - {in_t: i8, B_t: i8, out_t: i32, needs: PRO-INT}
  - {in_t: i16, B_t: i16, out_t: i48, needs: EXT-INT16}
checks:
  - amends: batches-broadcast
    passes:
      - {A: 5x1x2x3x_, B: 6x3x4x_, output: 5x6x2x4x_}
      - {A: 6x2x3x_, B: 5x1x3x4x_, output: 5x6x2x4x_}
      - {A: 2x3x_, B: 3x4x_, output: 2x4x_}
    fails: {A: 5x2x2x3x_, B: 6x3x4x_, output: 5x6x2x4x_}
  - amends: output-shape
    fails: [{output: 1x2x5x_}, {flags: --profile dialect, A: "*x_", output: 1x2x5x_}]
fixes:
  # This version broadcasts batches.
  share-right: null
  repeat-left: null
  one-batch: null
multiplications: output.size * depth
