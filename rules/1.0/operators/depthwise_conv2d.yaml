format: 1
op: DEPTHWISE_CONV2D
summary: A two-dimensional convolution of each channel by itself.
extends: [filter, accumulator]
traits: [accumulates]
inputs:
  input: {type: in_t, shape: [N, IH, IW, C]}
  weight: {type: weight_t, shape: [KH, KW, C, M]}
  bias: {type: out_t, shape: [BC]}
  input_zp: {type: in_t, shape: [1], constant: unless EXT-DYNAMIC}
  weight_zp: {type: weight_t, shape: [1], constant: unless EXT-DYNAMIC}
attributes:
  pad: [pad_top, pad_bottom, pad_left, pad_right]
  stride: [stride_y, stride_x]
  dilation: [dilation_y, dilation_x]
  acc_type: {kind: type, type: acc_t}
  local_bound: {kind: bool, default: false}
outputs:
  output: {type: out_t, shape: [N, OH, OW, OC]}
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
  channels: first_known([C * M, OC])
  zero_points:
    input_zp: {element: input_zp.element, value: input_zp.value}
    weight_zp: {element: weight_zp.element, value: weight_zp.value}
  sides:
    height: {size: IH, out: OH, extent: (KH - 1) * dilation_y + 1, step: stride_y, before: pad_top, after: pad_bottom}
    width: {size: IW, out: OW, extent: (KW - 1) * dilation_x + 1, step: stride_x, before: pad_left, after: pad_right}
  is_window_valid: min(dilation) >= 1
limits:
  MAX_KERNEL: [dilation_y * KH, dilation_x * KW, pad_top, pad_bottom, pad_left, pad_right]
  MAX_STRIDE: [stride_y, stride_x]
checks:
  - id: output-channels
    summary: The output has M channels for each of the input's.
    clause: Arguments
    breach: invalid
    require: OC == C * M and OC % first_known([C, M]) == 0
    let:
      qualifier: "'' if known(C * M) else 'a multiple of '"
    message: >-
      the output has {OC} channels, but {C} channels with a multiplier of {M} give
      {qualifier}{static_product([C, M])}
    help: Give the output that many channels.
    passes: [{}, {flags: --profile dialect, weight: "*x_", output: 1x4x4x9x_, bias: 9x_}]
    fails:
      - {output: 1x4x4x3x_}
      - {output: 1x4x4x12x_}
      - {flags: --profile dialect, weight: "*x_", output: 1x4x4x7x_}
      - {flags: --profile dialect, input: "*x_", weight: "3x3x?x2x_", output: 1x4x4x7x_}
  - amends: bias-length
    fails:
      - {bias: 5x_}
      - {flags: --profile dialect, weight: "*x_", bias: 3x_}
      - {flags: --profile dialect, output: "*x_", bias: 3x_}
multiplications: output.size * KH * KW
example:
  input: 1x9x9x3x_
  weight: 3x3x3x2x_
  bias: 6x_
  input_zp: 1x_ = 0
  weight_zp: 1x_ = 0
  pad: [0, 0, 0, 0]
  stride: [2, 2]
  dilation: [1, 1]
  output: 1x4x4x6x_
