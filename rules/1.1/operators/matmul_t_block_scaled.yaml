format: 1
op: MATMUL_T_BLOCK_SCALED
summary: A batch of products of microscaled matrices, with B transposed.
extends: separate-scales
traits: [accumulates]
inputs:
  A_data: {type: A_t, shape: [N, H, C]}
  A_scale: {type: scale_t, shape: [N, H, BLOCKS]}
  B_data: {type: B_t, shape: [D, W, C]}
  B_scale: {type: scale_t, shape: [D, W, BLOCKS]}
outputs:
  output_data: {type: out_t, shape: [N, H, W]}
types:
  - {A_t: fp4e2m1, B_t: A_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP4E2M1}
  - {A_t: fp6e2m3, B_t: A_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP6E2M3}
  - {A_t: fp6e3m2, B_t: A_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP6E3M2}
  - {A_t: fp8e4m3, B_t: A_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP8E4M3}
  - {A_t: fp8e5m2, B_t: A_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP8E5M2}
  - {A_t: mxint8, B_t: A_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-INT8}
let:
  scaled: "[(A_data, A_scale), (B_data, B_scale)]"
checks:
  - {amends: whole-blocks, fails: {A_data: 3x2x48x_, B_data: 1x4x48x_}}
  - amends: scale-shape
    fails:
      - {A_scale: 3x2x1x_, B_scale: 1x4x1x_}
      - {flags: --profile dialect, A_data: "*x_", A_scale: "*x_", B_scale: 1x4x1x_}
      - {flags: --profile dialect, B_data: "*x_", B_scale: "*x_", A_scale: 3x2x1x_}
  - id: batches-broadcast
    summary: B has one matrix for each of A's, or one for all.
    clause: ERROR_IF
    breach: invalid
    require: D == N or D == 1
    message: B has {D} matrices and A has {N}, but B must have as many as A or just one
    help: Only B is broadcast. Tile or slice an input to make them agree.
    passes: {B_data: 3x4x64x_, B_scale: 3x4x2x_}
    fails:
      - {B_data: 2x4x64x_, B_scale: 2x4x2x_}
      - {B_data: 4x4x64x_, B_scale: 4x4x2x_}
      - {B_data: 0x4x64x_, B_scale: 0x4x2x_}
multiplications: output_data.size * C
example: {A_data: 3x2x64x_, A_scale: 3x2x2x_, B_data: 1x4x64x_, B_scale: 1x4x2x_, output_data: 3x2x4x_}
