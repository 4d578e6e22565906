format: 1
# What all convolutions share. The operator defines `channels`, those of its output.
extends: zero-points
inputs:
  input: {type: in_t, shape: [N, IH, IW, IC]}
  weight: {type: weight_t, shape: [OC, KH, KW, IC]}
  bias: {type: out_t, shape: [BC]}
  input_zp: {type: in_t, shape: [1], constant: unless EXT-DYNAMIC}
  weight_zp: {type: weight_t, shape: [1], constant: unless EXT-DYNAMIC}
attributes:
  stride: [stride_y, stride_x]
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
  zero_points: "[(zp.name, zp.element, zp.value) for zp in [input_zp, weight_zp]]"
limits:
  MAX_STRIDE: [stride_y, stride_x]
checks:
  - amends: zero-point
    passes: {in_t: i8, input_zp: 1x_ = -128}
    fails: [{input_zp: 1x_ = 1}, {weight_zp: 1x_ = -1}]
  - id: bias-length
    summary: The bias has one element for each output channel, or one for all.
    clause: ERROR_IF
    require: BC == channels or BC == 1
    message: the bias has {BC} elements, but must have {channels}{'' if channels == 1 else ' or 1'}
    help: Give it one element for each output channel.
    passes: [{}, {bias: 1x_}]
    fails: [{bias: 5x_}, {bias: 7x_}, {bias: 2x_}, {bias: 0x_}]
example: {input: 1x9x9x3x_, weight: 6x3x3x3x_, bias: 6x_, input_zp: 1x_ = 0, weight_zp: 1x_ = 0, stride: [2, 2]}
