format: 1
op: CONV2D_BLOCK_SCALED
summary: A two-dimensional convolution of microscaled values.
extends: [filter, separate-scales]
traits: [accumulates]
inputs:
  input_data: {type: in_t, shape: [N, IH, IW, IC]}
  input_scale: {type: scale_t, shape: [N, IH, IW, BLOCKS]}
  weight_data: {type: weight_t, shape: [OC, KH, KW, IC]}
  weight_scale: {type: scale_t, shape: [OC, KH, KW, BLOCKS]}
  bias: {type: out_t, shape: [BC]}
  pad: {type: shape, values: [pad_top, pad_bottom, pad_left, pad_right], constant: always}
  stride: {type: shape, values: [stride_y, stride_x], constant: always}
  dilation: {type: shape, values: [dilation_y, dilation_x], constant: always}
outputs:
  output: {type: out_t, shape: [N, OH, OW, OC]}
needs: EXT-MXFP-CONV
types:
  - {in_t: fp4e2m1, weight_t: in_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP4E2M1}
  - {in_t: fp6e2m3, weight_t: in_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP6E2M3}
  - {in_t: fp6e3m2, weight_t: in_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP6E3M2}
  - {in_t: fp8e4m3, weight_t: in_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP8E4M3}
  - {in_t: fp8e5m2, weight_t: in_t, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP8E5M2}
let:
  channels: OC
  sides:
    height: {size: IH, out: OH, extent: (KH - 1) * dilation_y + 1, step: stride_y, before: pad_top, after: pad_bottom}
    width: {size: IW, out: OW, extent: (KW - 1) * dilation_x + 1, step: stride_x, before: pad_left, after: pad_right}
  scaled: "[(input_data, input_scale), (weight_data, weight_scale)]"
  is_window_valid: dilation_y >= 1 and dilation_x >= 1
limits:
  MAX_KERNEL: [dilation_y * KH, dilation_x * KW, pad_top, pad_bottom, pad_left, pad_right]
  MAX_STRIDE: [stride_y, stride_x]
# Microscaled values have no zero points.
drop: zero-point
checks:
  - amends: dilation-positive
    message: "the dilation is {dilation.values}, but must be at least 1"
  - {amends: whole-blocks, fails: {input_data: 1x9x9x48x_, weight_data: 6x3x3x48x_}}
  - amends: scale-shape
    fails:
      - {input_scale: 1x9x9x1x_, weight_scale: 6x3x3x1x_}
      - {flags: --profile dialect, input_data: "*x_", input_scale: "*x_", weight_scale: 6x3x3x1x_}
      - {flags: --profile dialect, weight_data: "*x_", weight_scale: "*x_", input_scale: 1x9x9x1x_}
  - amends: output-reachable
    passes: {flags: --profile dialect, weight_data: "*x_", weight_scale: "*x_", output: 1x5x4x6x_}
    fails: {flags: --profile dialect, weight_data: "*x_", weight_scale: "*x_", output: 1x6x4x6x_}
fixes:
  drop-remainder: null
  in-f32: null
multiplications: output.size * KH * KW * IC
example:
  flags: --extension mxfp-conv --extension mx-common --extension mx-fp4e2m1
  input_data: 1x9x9x64x_
  input_scale: 1x9x9x2x_
  weight_data: 6x3x3x64x_
  weight_scale: 6x3x3x2x_
  bias: 6x_
  pad: [0, 0, 0, 0]
  stride: [2, 2]
  dilation: [1, 1]
  output: 1x4x4x6x_
