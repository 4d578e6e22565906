format: 1
extends: window
inputs:
  input: {type: in_out_t, shape: [N, IH, IW, C]}
attributes:
  kernel: [kernel_y, kernel_x]
  stride: [stride_y, stride_x]
  pad: [pad_top, pad_bottom, pad_left, pad_right]
outputs:
  output: {type: in_out_t, shape: [N, OH, OW, C]}
let:
  sides: >-
    [('height', IH, OH, kernel_y, stride_y, pad_top, pad_bottom),
     ('width', IW, OW, kernel_x, stride_x, pad_left, pad_right)]
  is_window_valid: kernel_y >= 1 and kernel_x >= 1
limits:
  MAX_KERNEL: [kernel_y, kernel_x, pad_top, pad_bottom, pad_left, pad_right]
  MAX_STRIDE: [stride_y, stride_x]
checks:
  - id: kernel-positive
    summary: Each side of the kernel is at least 1.
    clause: ERROR_IF
    require: is_window_valid
    message: the kernel is {[kernel_y, kernel_x]}, but each side must be at least 1
    help: A kernel of [1, 1] leaves each element as it is.
    passes: {kernel: [1, 1], input: 1x7x7x3x_}
    fails: [{kernel: [0, 2]}, {kernel: [2, 0]}]
  - id: pad-below-kernel
    summary: Padding is smaller than the kernel, so that every window holds some input.
    clause: ERROR_IF
    after: kernel-positive
    each: side, size, out, extent, step, before, after in sides
    require: before < extent and after < extent
    message: the padding of the {side} is {[before, after]}, but must be below the kernel's {extent}
    help: Pad with a PAD operator first, or enlarge the kernel.
    passes: {pad: [1, 1, 1, 1], output: 1x5x5x3x_}
    fails: [{pad: [2, 0, 0, 0], output: 1x5x4x3x_}, {pad: [0, 0, 0, 2], output: 1x4x5x3x_}]
example: {input: 1x8x8x3x_, kernel: [2, 2], stride: [2, 2], pad: [0, 0, 0, 0], output: 1x4x4x3x_}
