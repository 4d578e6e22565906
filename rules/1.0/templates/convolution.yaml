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
    passes: {dilation: [2, 2], output: 1x3x3x6x_}
    fails: [{dilation: [0, 1]}, {dilation: [1, 0]}]
  - id: output-reachable
    summary: Where the input's or the kernel's size is dynamic, some size gives the output's.
    clause: ERROR_IF
    each: side, size, out, extent, step, before, after in sides
    # Solved for the extent and for the size, the output's formula must give at least 1.
    require: >-
      known([size, extent])
      or (size + before + after > (out - 1) * step and (out - 1) * step + extent > before + after)
    message: >-
      the output's {side} is {out}, which no {'kernel' if known(size) else 'input'} gives with stride {step} and the
      padding {[before, after]}
    help: Give the output another size, or a dynamic one.
    passes:
      - {flags: --profile dialect, weight: "?x?x?x?x_", pad: [1, 1, 0, 0], output: 1x6x4x6x_}
      - {flags: --profile dialect, input: "1x?x9x3x_", pad: [2, 2, 0, 0], output: 1x2x4x6x_}
      - {flags: --profile dialect, input: "1x?x9x3x_", pad: [4, 4, 0, 0], output: 1x5x4x6x_}
    fails:
      - {flags: --profile dialect, weight: "?x?x?x?x_", pad: [1, 0, 0, 0], output: 1x6x4x6x_}
      - {flags: --profile dialect, input: "1x?x9x3x_", pad: [2, 3, 0, 0], output: 1x2x4x6x_}
example: {pad: [0, 0, 0, 0], dilation: [1, 1], output: 1x4x4x6x_}
