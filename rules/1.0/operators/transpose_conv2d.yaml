format: 1
op: TRANSPOSE_CONV2D
summary: A transposed two-dimensional convolution.
extends: weighted
attributes:
  out_pad: [out_pad_top, out_pad_bottom, out_pad_left, out_pad_right]
let:
  sides: >-
    [('height', IH, OH, KH, stride_y, out_pad_top, out_pad_bottom),
     ('width', IW, OW, KW, stride_x, out_pad_left, out_pad_right)]
limits:
  MAX_KERNEL: [KH, KW, out_pad_top, out_pad_bottom, out_pad_left, out_pad_right]
checks:
  - id: stride-positive
    summary: Each stride is at least 1.
    clause: ERROR_IF
    require: stride_y >= 1 and stride_x >= 1
    message: the stride is {stride}, but must be at least 1
    help: A stride of 1 leaves no gap between the input's elements.
    passes: {stride: [1, 1], output: 1x11x11x6x_}
    fails: [{stride: [0, 2]}, {stride: [2, 0]}]
  - id: crop-below-kernel
    summary: Negative padding crops less than the kernel's size.
    clause: ERROR_IF
    each: side, size, out, kernel, step, before, after in sides
    require: before > -kernel and after > -kernel
    message: the out_pad of the {side} is {[before, after]}, but must be above {-kernel} for a kernel of {kernel}
    help: Crop the rest with a SLICE.
    passes: [{out_pad: [-2, 2, 0, 0]}, {out_pad: [0, 0, 2, -2]}]
    fails: [{out_pad: [-3, 3, 0, 0]}, {out_pad: [0, 0, 3, -3]}]
  - id: output-size
    summary: The output's size follows from the input, the stride, the kernel and the padding.
    clause: ERROR_IF
    after: [stride-positive, crop-below-kernel]
    each: side, size, out, kernel, step, before, after in sides
    require: out == (size - 1) * step + before + after + kernel
    message: >-
      the output's {side} is {out}, but an input of {size} with stride {step}, a kernel of {kernel} and out_pad
      {[before, after]} gives {(size - 1) * step + before + after + kernel}
    help: Give the output that size, or change out_pad.
    fails: [{output: 1x18x19x6x_}, {output: 1x19x20x6x_}]
  - id: output-reachable
    summary: Where the input's or the kernel's size is dynamic, some size gives the output's.
    clause: ERROR_IF
    each: side, size, out, kernel, step, before, after in sides
    require: >-
      known([size, kernel]) or (out - before - after >= (first_known([size, 1]) - 1) * step + first_known([kernel, 1])
      and (out - before - after - kernel) % step == 0)
    message: >-
      the output's {side} is {out}, which no {'kernel' if known(size) else 'input'} gives with stride {step} and out_pad
      {[before, after]}
    help: Give the output another size, or a dynamic one.
    passes:
      - {flags: --profile dialect, weight: "6x?x3x3x_", out_pad: [1, 1, 0, 0]}
      - {flags: --profile dialect, input: "*x_", out_pad: [8, 8, 0, 0]}
      - {flags: --profile dialect, input: "*x_", out_pad: [1, 1, 0, 0]}
    fails:
      - {flags: --profile dialect, weight: "6x?x3x3x_", out_pad: [2, 1, 0, 0]}
      - {flags: --profile dialect, input: "*x_", out_pad: [1, 0, 0, 0]}
      - {flags: --profile dialect, input: "*x_", out_pad: [9, 9, 0, 0]}
example: {out_pad: [0, 0, 0, 0], output: 1x19x19x6x_}
