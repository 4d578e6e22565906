format: 1
op: MAX_POOL2D_ADAPTIVE
summary: The greatest element of each window, with the window given by shapes.
extends: pooling
inputs:
  input: {type: in_out_t, shape: [N, IH, IW, C]}
  kernel: {type: shape, values: [kernel_y, kernel_x], constant: unless EXT-DYNAMIC}
  stride: {type: shape, values: [stride_y, stride_x], constant: unless EXT-DYNAMIC}
  pad: {type: shape, values: [pad_top, pad_bottom, pad_left, pad_right], constant: unless EXT-DYNAMIC}
attributes:
  nan_mode: {kind: nan_mode, default: PROPAGATE}
outputs:
  output: {type: in_out_t, shape: [N, OH, OW, C]}
types:
  - {in_out_t: [f32, f16, bf16, fp8e4m3, fp8e5m2], needs: DEDUCED}
  - {in_out_t: i8, needs: PRO-INT}
  - {in_out_t: i16, needs: EXT-INT16}
fixes:
  constant-window:
    for: operator/needs-version
    summary: Under TOSA 1.0, a pool whose window is constant becomes MAX_POOL2D.
    safety: safe
    build:
      output: {op: MAX_POOL2D, like: this}
    example: {flags: --spec 1.0}
range: input.range
example: {input: 1x8x8x3x_, kernel: [2, 2], stride: [2, 2], pad: [0, 0, 0, 0], output: 1x4x4x3x_}
