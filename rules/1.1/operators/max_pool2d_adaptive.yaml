format: 1
op: MAX_POOL2D_ADAPTIVE
summary: The greatest element of each window, with the window given by shapes.
extends: [adaptive-pool, nan-mode]
inputs:
  kernel: {type: shape, values: [kernel_y, kernel_x], constant: unless EXT-DYNAMIC}
  stride: {type: shape, values: [stride_y, stride_x], constant: unless EXT-DYNAMIC}
  pad: {type: shape, values: [pad_top, pad_bottom, pad_left, pad_right], constant: unless EXT-DYNAMIC}
types:
  - {in_out_t: [f32, f16, bf16, fp8e4m3, fp8e5m2], needs: DEDUCED}
  - {in_out_t: i8, needs: PRO-INT}
  - {in_out_t: i16, needs: EXT-INT16}
nonnegative: input.is_nonnegative
