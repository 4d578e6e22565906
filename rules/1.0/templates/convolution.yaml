format: 1
extends: [weighted, window]
attributes:
  pad: [pad_top, pad_bottom, pad_left, pad_right]
  dilation: [dilation_y, dilation_x]
let:
  sides: >-
    [('height', IH, OH, (KH - 1) * dilation_y + 1, stride_y, pad_top, pad_bottom),
     ('width', IW, OW, (KW - 1) * dilation_x + 1, stride_x, pad_left, pad_right)]
  is_window_valid: min(dilation) >= 1
limits:
  MAX_KERNEL: [dilation_y * KH, dilation_x * KW, pad_top, pad_bottom, pad_left, pad_right]
checks:
  - id: dilation-positive
    summary: Each dilation is at least 1.
    clause: ERROR_IF
    require: is_window_valid
    message: the dilation is {dilation}, but must be at least 1
    help: A dilation of 1 is an ordinary convolution.
    fails: {dilation: [0, 1]}
example: {pad: [0, 0, 0, 0], dilation: [1, 1], output: 1x4x4x6x_}
