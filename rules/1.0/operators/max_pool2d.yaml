format: 1
op: MAX_POOL2D
summary: The greatest element of each window.
extends: pooling
inputs:
  input: {type: in_out_t, shape: [N, IH, IW, C]}
attributes:
  kernel: [kernel_y, kernel_x]
  stride: [stride_y, stride_x]
  pad: [pad_top, pad_bottom, pad_left, pad_right]
  nan_mode: {kind: nan_mode, default: PROPAGATE}
outputs:
  output: {type: in_out_t, shape: [N, OH, OW, C]}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
  - {in_out_t: i8, needs: PRO-INT}
  - {in_out_t: i16, needs: EXT-INT16}
checks:
  - amends: window-fits
    passes: {input: 1x1x8x3x_, kernel: [3, 2], pad: [1, 1, 0, 0], output: 1x1x4x3x_}
    fails: [{stride: [4, 2]}, {input: 1x1x8x3x_, stride: [1, 2]}]
  - amends: output-size
    fails: [{stride: [1, 2]}, {output: 1x4x5x3x_}]
range: input.range
example: {input: 1x8x8x3x_, kernel: [2, 2], stride: [2, 2], pad: [0, 0, 0, 0], output: 1x4x4x3x_}
