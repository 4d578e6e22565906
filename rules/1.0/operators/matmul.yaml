format: 1
op: MATMUL
summary: A batch of matrix products.
extends: zero-points
traits: [accumulates]
inputs:
  A: {type: in_t, shape: [N, H, C]}
  B: {type: in_t, shape: [N, C, W]}
  A_zp: {type: in_t, shape: [1], constant: unless EXT-DYNAMIC}
  B_zp: {type: in_t, shape: [1], constant: unless EXT-DYNAMIC}
outputs:
  output: {type: out_t, shape: [N, H, W]}
types:
  - {in_t: f32, out_t: f32, needs: PRO-FP}
  - {in_t: f16, out_t: [f16, f32], needs: PRO-FP}
  - {in_t: bf16, out_t: f32, needs: EXT-BF16}
  - {in_t: fp8e4m3, out_t: f16, needs: EXT-FP8E4M3}
  - {in_t: fp8e5m2, out_t: f16, needs: EXT-FP8E5M2}
  - {in_t: i8, out_t: i32, needs: PRO-INT}
  - {in_t: i16, out_t: i48, needs: EXT-INT16}
let:
  zero_points:
    A_zp: {element: A_zp.element, value: A_zp.value}
    B_zp: {element: B_zp.element, value: B_zp.value}
checks:
  # The pseudocode of 1.0.2 inverts this condition. Its own comment, and every other operator, have it as here.
  - amends: zero-point
    passes: {in_t: i8, A_zp: 1x_ = 7}
    fails: [{B_zp: 1x_ = 7}, {A_zp: 1x_ = -1}]
multiplications: output.size * C
example: {A: 1x2x3x_, B: 1x3x4x_, A_zp: 1x_ = 0, B_zp: 1x_ = 0, output: 1x2x4x_}
