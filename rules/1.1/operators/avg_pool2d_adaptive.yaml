format: 1
op: AVG_POOL2D_ADAPTIVE
summary: The mean of each window, with the window given by shapes.
extends: [pooling, accumulator, zero-points]
traits: [accumulates]
inputs:
  input: {type: in_out_t, shape: [N, IH, IW, C]}
  input_zp: {type: in_out_t, shape: [1], constant: unless EXT-DYNAMIC}
  output_zp: {type: in_out_t, shape: [1], constant: unless EXT-DYNAMIC}
  kernel: {type: shape, values: [kernel_y, kernel_x], constant: unless EXT-DYNAMIC}
  stride: {type: shape, values: [stride_y, stride_x], constant: unless EXT-DYNAMIC}
  pad: {type: shape, values: [pad_top, pad_bottom, pad_left, pad_right], constant: unless EXT-DYNAMIC}
attributes:
  acc_type: {kind: type, type: acc_t}
outputs:
  output: {type: in_out_t, shape: [N, OH, OW, C]}
types:
  - {in_out_t: [f32, f16, bf16], acc_t: f32, needs: DEDUCED}
  - {in_out_t: [f16, fp8e4m3, fp8e5m2], acc_t: f16, needs: DEDUCED}
  - {in_out_t: i8, acc_t: i32, needs: PRO-INT}
  - {in_out_t: i16, acc_t: i32, needs: EXT-INT16}
let:
  zero_points:
    input_zp: {element: input_zp.element, value: input_zp.value}
    output_zp: {element: output_zp.element, value: output_zp.value}
checks:
  - amends: zero-point
    passes: {in_out_t: i8, output_zp: 1x_ = -128}
    fails: [{output_zp: 1x_ = 1}, {input_zp: 1x_ = -1}]
fixes:
  partial-window:
    summary: >-
      Where the output has room for a last, partial window, the padding grows to hold it. The mean then leaves the
      overhang out, as PyTorch's does; not every framework's does.
    safety: unsafe
  constant-window:
    for: operator/needs-version
    summary: Under TOSA 1.0, a pool whose window is constant becomes AVG_POOL2D.
    safety: safe
    build:
      output: {op: AVG_POOL2D, like: this}
    example: {flags: --spec 1.0}
# A float sum may stall or overflow in its accumulator, so only the sign is certain.
range: nonnegative_if(is_float(in_out_t) and input.low >= 0)
example:
  input: 1x8x8x3x_
  kernel: [2, 2]
  stride: [2, 2]
  pad: [0, 0, 0, 0]
  output: 1x4x4x3x_
  input_zp: 1x_ = 0
  output_zp: 1x_ = 0
