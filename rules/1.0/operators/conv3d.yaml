format: 1
op: CONV3D
summary: A three-dimensional convolution.
extends: [filter, accumulator]
traits: [accumulates]
inputs:
  input: {type: in_t, shape: [N, ID, IH, IW, IC]}
  weight: {type: weight_t, shape: [OC, KD, KH, KW, IC]}
  bias: {type: out_t, shape: [BC]}
  input_zp: {type: in_t, shape: [1], constant: unless EXT-DYNAMIC}
  weight_zp: {type: weight_t, shape: [1], constant: unless EXT-DYNAMIC}
attributes:
  pad: [pad_d0, pad_d1, pad_top, pad_bottom, pad_left, pad_right]
  stride: [stride_d, stride_y, stride_x]
  dilation: [dilation_d, dilation_y, dilation_x]
  acc_type: {kind: type, type: acc_t}
  local_bound: {kind: bool, default: false}
outputs:
  output: {type: out_t, shape: [N, OD, OH, OW, OC]}
types:
  - {in_t: f32, weight_t: f32, out_t: f32, acc_t: f32, needs: PRO-FP}
  - {in_t: f16, weight_t: f16, out_t: f16, acc_t: [f16, f32], needs: PRO-FP}
  - {in_t: bf16, weight_t: bf16, out_t: bf16, acc_t: f32, needs: EXT-BF16}
  - {in_t: fp8e4m3, weight_t: fp8e4m3, out_t: f16, acc_t: f16, needs: EXT-FP8E4M3}
  - {in_t: fp8e5m2, weight_t: fp8e5m2, out_t: f16, acc_t: f16, needs: EXT-FP8E5M2}
  - {in_t: i8, weight_t: i8, out_t: i32, acc_t: i32, needs: PRO-INT}
  - {in_t: i8, weight_t: i4, out_t: i32, acc_t: i32, needs: EXT-INT4}
  - {in_t: i16, weight_t: i8, out_t: i48, acc_t: i48, needs: EXT-INT16}
let:
  channels: OC
  zero_points:
    input_zp: {element: input_zp.element, value: input_zp.value}
    weight_zp: {element: weight_zp.element, value: weight_zp.value}
  sides:
    depth: {size: ID, out: OD, extent: (KD - 1) * dilation_d + 1, step: stride_d, before: pad_d0, after: pad_d1}
    height: {size: IH, out: OH, extent: (KH - 1) * dilation_y + 1, step: stride_y, before: pad_top, after: pad_bottom}
    width: {size: IW, out: OW, extent: (KW - 1) * dilation_x + 1, step: stride_x, before: pad_left, after: pad_right}
  is_window_valid: min(dilation) >= 1
limits:
  MAX_KERNEL:
    [dilation_d * KD, dilation_y * KH, dilation_x * KW, pad_d0, pad_d1, pad_top, pad_bottom, pad_left, pad_right]
  MAX_STRIDE: [stride_d, stride_y, stride_x]
checks:
  - {amends: stride-positive, fails: {stride: [0, 2, 2]}}
  - amends: pad-not-negative
    fails: [{pad: [-2, 0, 0, 0, 0, 0]}, {pad: [0, 0, 0, -1, 0, 0]}, {pad: [0, 0, 0, 0, -1, 0]}]
  - {amends: window-fits, fails: {stride: [4, 2, 2]}}
  - {amends: output-size, fails: {stride: [1, 2, 2]}}
  - amends: dilation-positive
    passes: {dilation: [2, 2, 2], output: 1x3x3x3x6x_}
    fails: {dilation: [0, 1, 1]}
  - amends: output-reachable
    passes: {flags: --profile dialect, weight: "?x?x?x?x?x_", output: 1x5x4x4x6x_}
    fails: {flags: --profile dialect, weight: "?x?x?x?x?x_", output: 1x6x4x4x6x_}
fixes:
  drop-remainder:
    example: {input: 1x10x8x10x3x_, pad: [0, 0, 1, 1, 0, 0]}
multiplications: output.size * KD * KH * KW * IC
example:
  input: 1x9x9x9x3x_
  weight: 6x3x3x3x3x_
  bias: 6x_
  input_zp: 1x_ = 0
  weight_zp: 1x_ = 0
  pad: [0, 0, 0, 0, 0, 0]
  stride: [2, 2, 2]
  dilation: [1, 1, 1]
  output: 1x4x4x4x6x_
