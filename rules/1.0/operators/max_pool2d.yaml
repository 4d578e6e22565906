format: 1
op: MAX_POOL2D
summary: The greatest element of each window.
extends: [pooling, unsigned-order]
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
fixes:
  maximum-of-slices:
    for: type/unsupported
    summary: MAX_POOL2D of i32 becomes the MAXIMUM of shifted SLICEs, first down and then across.
    safety: safe
    let:
      # Each window starts a group of as many rows or columns as the stride, of which the first is kept.
      height: OH * stride_y
      width: OW * stride_x
      padding: >-
        [0, 0, pad_top, max(height + kernel_y - 1 - IH - pad_top, 0),
         pad_left, max(width + kernel_x - 1 - IW - pad_left, 0), 0, 0]
    when: >-
      in_out_t == 'i32' and known([input.shape, output.shape]) and max(kernel_y, kernel_x) <= 256
      and not input.is_quantized and not output.is_quantized
    build:
      padded: {op: PAD, input1: input, padding: padding, pad_const: "limits('i32')[0]", if_needed: true}
      shifted_down:
        op: SLICE
        each: y in range(kernel_y)
        input1: padded
        start: [0, y, 0, 0]
        size: [N, height, "padded.shape[2]", C]
      rows: {op: MAXIMUM, fold: shifted_down}
      shifted_across: {op: SLICE, each: x in range(kernel_x), input1: rows, start: [0, 0, x, 0], size: [N, height, width, C]}
      windows: {op: MAXIMUM, fold: shifted_across}
      firsts:
        op: SLICE
        input1: {op: RESHAPE, input1: windows, shape: [N * OH, stride_y, OW, stride_x * C]}
        start: [0, 0, 0, 0]
        size: [N * OH, 1, OW, C]
      strided: {op: RESHAPE, input1: firsts, shape: output.shape}
      output: strided if max(stride_y, stride_x) > 1 else windows
    example:
      - {in_out_t: i32}
      - {in_out_t: i32, input: 2x5x7x3x_, kernel: [3, 2], stride: [1, 3], pad: [1, 2, 1, 0], output: 2x6x3x3x_}
range: input.range
example: {input: 1x8x8x3x_, kernel: [2, 2], stride: [2, 2], pad: [0, 0, 0, 0], output: 1x4x4x3x_}
