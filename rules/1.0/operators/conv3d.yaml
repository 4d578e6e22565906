format: 1
op: CONV3D
summary: A three-dimensional convolution.
extends: convolution
inputs:
  input: {type: in_t, shape: [N, ID, IH, IW, IC]}
  weight: {type: weight_t, shape: [OC, KD, KH, KW, IC]}
attributes:
  pad: [pad_d0, pad_d1, pad_top, pad_bottom, pad_left, pad_right]
  stride: [stride_d, stride_y, stride_x]
  dilation: [dilation_d, dilation_y, dilation_x]
outputs:
  output: {type: out_t, shape: [N, OD, OH, OW, OC]}
let:
  sides: >-
    [('depth', ID, OD, (KD - 1) * dilation_d + 1, stride_d, pad_d0, pad_d1),
     ('height', IH, OH, (KH - 1) * dilation_y + 1, stride_y, pad_top, pad_bottom),
     ('width', IW, OW, (KW - 1) * dilation_x + 1, stride_x, pad_left, pad_right)]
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
example:
  input: 1x9x9x9x3x_
  weight: 6x3x3x3x3x_
  pad: [0, 0, 0, 0, 0, 0]
  stride: [2, 2, 2]
  dilation: [1, 1, 1]
  output: 1x4x4x4x6x_
