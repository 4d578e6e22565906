format: 1
op: CONV2D
summary: A two-dimensional convolution.
extends: [filter, accumulator]
traits: [accumulates]
inputs:
  input: {type: in_t, shape: [N, IH, IW, IC]}
  weight: {type: weight_t, shape: [OC, KH, KW, IC]}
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
  channels: OC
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
fixes:
  groups:
    for: operator/shape
    summary: >-
      A CONV2D whose weights have a fraction of the input's channels is taken for a grouped one. It becomes one for each
      group and a CONCAT, or a DEPTHWISE_CONV2D where each group has one channel.
    safety: unsafe
    let:
      width: weight.shape[3]
      groups: input.shape[3] // width
      share: OC // groups
    when: >-
      known([input.shape, weight.shape, N, BC]) and groups > 1 and input.shape[3] % width == 0 and OC % groups == 0
      and (width == 1 or groups <= 1024)
    message: split CONV2D into {groups} groups of channels
    help: takes it for a convolution in {groups} groups, which is wrong if the weights are only misshapen
    build:
      depthwise:
        op: DEPTHWISE_CONV2D
        like: this
        weight: {op: RESHAPE, input1: {op: TRANSPOSE, input1: weight, perms: [1, 2, 0, 3]}, shape: [KH, KW, groups, share]}
      biases: {op: SLICE, each: group in range(groups), input1: bias, start: [group * share], size: [share]}
      parts:
        like: this
        each: group in range(groups)
        input: {op: SLICE, input1: input, start: [0, 0, 0, group * width], size: [N, IH, IW, width]}
        weight: {op: SLICE, input1: weight, start: [group * share, 0, 0, 0], size: [share, KH, KW, width]}
        bias: bias if BC == 1 else biases[group]
      joined: {op: CONCAT, input1: parts, axis: 3}
      output: depthwise if width == 1 else joined
    example: [{input: 1x9x9x6x_}, {in_t: i8, weight: 6x3x3x1x_, input_zp: 1x_ = 5}]
multiplications: output.size * KH * KW * IC
example:
  input: 1x9x9x3x_
  weight: 6x3x3x3x_
  bias: 6x_
  input_zp: 1x_ = 0
  weight_zp: 1x_ = 0
  pad: [0, 0, 0, 0]
  stride: [2, 2]
  dilation: [1, 1]
  output: 1x4x4x6x_
