format: 1
op: AVG_POOL2D_ADAPTIVE
summary: The mean of each window, with the window given by shapes.
extends: [adaptive-pool, zero-points]
inputs:
  input_zp: {type: in_out_t, shape: [1], constant: unless EXT-DYNAMIC}
  output_zp: {type: in_out_t, shape: [1], constant: unless EXT-DYNAMIC}
  kernel: {type: shape, values: [kernel_y, kernel_x], constant: unless EXT-DYNAMIC}
  stride: {type: shape, values: [stride_y, stride_x], constant: unless EXT-DYNAMIC}
  pad: {type: shape, values: [pad_top, pad_bottom, pad_left, pad_right], constant: unless EXT-DYNAMIC}
attributes:
  acc_type: {kind: type, type: acc_t}
types:
  - {in_out_t: [f32, f16, bf16], acc_t: f32, needs: DEDUCED}
  - {in_out_t: [f16, fp8e4m3, fp8e5m2], acc_t: f16, needs: DEDUCED}
  - {in_out_t: i8, acc_t: i32, needs: PRO-INT}
  - {in_out_t: i16, acc_t: i32, needs: EXT-INT16}
let:
  zero_points: "[(zp.name, zp.element, zp.value) for zp in [input_zp, output_zp]]"
checks:
  - amends: zero-point
    passes: {in_out_t: i8, output_zp: 1x_ = -128}
    fails: [{output_zp: 1x_ = 1}, {input_zp: 1x_ = -1}]
nonnegative: is_float(in_out_t) and input.is_nonnegative
example: {input_zp: 1x_ = 0, output_zp: 1x_ = 0}
