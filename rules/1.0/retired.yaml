format: 1
# Templates that no shipped operator extends. They stay as they were released, since users' files may name them.
templates:
  activation:
    inputs:
      input: {type: in_out_t, shape: S}
    outputs:
      output: {type: in_out_t, shape: S}
    example: {input: 2x3x_, output: 2x3x_}
  add-or-sub:
    extends: binary
    types:
      - {in_out_t: [f32, f16], needs: PRO-FP}
      - {in_out_t: bf16, needs: EXT-BF16}
      - {in_out_t: i32, needs: PRO-INT or PRO-FP}
    checks:
      - id: overflow
        summary: An integer result that constants decide fits its type.
        clause: REQUIRE
        breach: invalid
        after: broadcast
        when: is_integer(in_out_t) and input1.is_constant and input2.is_constant
        each: a, b in pairs(input1, input2)
        require: fits(a + b if op == 'ADD' else a - b, in_out_t)
        message: "{op} of the constants {a} and {b} overflows {in_out_t}"
        help: Scale the constants down; TOSA neither wraps nor saturates here.
  binary:
    extends: broadcast
    inputs:
      input1: {type: in_out_t}
      input2: {type: in_out_t}
    outputs:
      output: {type: in_out_t}
    example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
  bool-types:
    types:
      - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  comparison:
    extends: broadcast
    traits: [compares]
    inputs:
      input1: {type: in_t}
      input2: {type: in_t}
    outputs:
      output: {type: out_t}
    types:
      - {in_t: [f32, f16], out_t: bool, needs: PRO-FP}
      - {in_t: bf16, out_t: bool, needs: EXT-BF16}
      - {in_t: i32, out_t: bool, needs: PRO-INT}
    example: {input1: 2x3x_, input2: 1x3x_, output: 2x3x_}
  convolution:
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
        breach: invalid
        require: is_window_valid
        message: the dilation is {dilation}, but must be at least 1
        help: A dilation of 1 is an ordinary convolution.
        passes: {dilation: [2, 2], output: 1x3x3x6x_}
        fails: [{dilation: [0, 1]}, {dilation: [1, 0]}]
    example: {pad: [0, 0, 0, 0], dilation: [1, 1], output: 1x4x4x6x_}
  extremum-reduction:
    extends: [reduction, nan-mode]
    traits: [picks-extreme]
    types:
      - {in_out_t: [f32, f16], needs: PRO-FP}
      - {in_out_t: bf16, needs: EXT-BF16}
      - {in_out_t: [i8, i16, i32], needs: PRO-INT}
  float-types:
    types:
      - {in_out_t: [f32, f16], needs: PRO-FP}
      - {in_out_t: bf16, needs: EXT-BF16}
  i32-and-float-types:
    types:
      - {in_out_t: [f32, f16], needs: PRO-FP}
      - {in_out_t: bf16, needs: EXT-BF16}
      - {in_out_t: i32, needs: PRO-INT}
  integer-types:
    types:
      - {in_out_t: [i32, i16, i8], needs: PRO-INT}
  layout-types:
    traits: [moves-data]
    types:
      - {in_out_t: [f32, f16], needs: PRO-FP}
      - {in_out_t: bool, needs: PRO-INT or PRO-FP}
      - {in_out_t: [i8, i16, i32], needs: PRO-INT}
      - {in_out_t: bf16, needs: EXT-BF16}
      - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
      - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
  logical-shift:
    extends: shift
    types:
      - {in_out_t: [i32, i16, i8], needs: PRO-INT or PRO-FP}
  nan-mode:
    attributes:
      nan_mode: {kind: nan_mode, default: PROPAGATE}
  pool:
    extends: pooling
    inputs:
      input: {type: in_out_t, shape: [N, IH, IW, C]}
    attributes:
      kernel: [kernel_y, kernel_x]
      stride: [stride_y, stride_x]
      pad: [pad_top, pad_bottom, pad_left, pad_right]
    outputs:
      output: {type: in_out_t, shape: [N, OH, OW, C]}
    example: {input: 1x8x8x3x_, kernel: [2, 2], stride: [2, 2], pad: [0, 0, 0, 0], output: 1x4x4x3x_}
  reduction:
    extends: reduced-shape
    inputs:
      input: {type: in_out_t, min_rank: 1}
    outputs:
      output: {type: in_out_t, min_rank: 1}
    nonnegative: input.is_nonnegative
    example: {input: 2x3x_, axis: 1, output: 2x1x_}
  shift:
    extends: [binary, shift-amount]
  unary:
    inputs:
      input1: {type: in_out_t, shape: S}
    outputs:
      output: {type: in_out_t, shape: S}
    example: {input1: 2x3x_, output: 2x3x_}
  weighted:
    # What all convolutions share. The operator defines `channels`, those of its output.
    extends: zero-points
    inputs:
      input: {type: in_t, shape: [N, IH, IW, IC]}
      weight: {type: weight_t, shape: [OC, KH, KW, IC]}
      bias: {type: out_t, shape: [BC]}
      input_zp: {type: in_t, shape: [1], constant: unless EXT-DYNAMIC}
      weight_zp: {type: weight_t, shape: [1], constant: unless EXT-DYNAMIC}
    attributes:
      stride: [stride_y, stride_x]
      acc_type: {kind: type, type: acc_t}
      local_bound: {kind: bool, default: false}
    outputs:
      output: {type: out_t, shape: [N, OH, OW, OC]}
    types:
      - {in_t: f32, weight_t: f32, out_t: f32, acc_t: f32, needs: PRO-FP}
      - {in_t: f16, weight_t: f16, out_t: f16, acc_t: [f16, f32], needs: PRO-FP}
      - {in_t: bf16, weight_t: bf16, out_t: bf16, acc_t: f32, needs: EXT-BF16}
      - {in_t: fp8e4m3, weight_t: fp8e4m3, out_t: f16, acc_t: f16, needs: EXT-FP8E4M3}
      - {in_t: fp8e5m2, weight_t: fp8e5m2, out_t: f16, acc_t: f16, needs: EXT-FP8E5M2}
      - {in_t: i8, weight_t: i8, out_t: i32, acc_t: i32, needs: PRO-INT}
      - {in_t: i8, weight_t: i4, out_t: i32, acc_t: i32, needs: EXT-INT4}
      - {in_t: i16, weight_t: i8, out_t: i48, acc_t: i48, needs: EXT-INT16}
    let:
      channels: OC
      zero_points: "[(zp.name, zp.element, zp.value) for zp in [input_zp, weight_zp]]"
    limits:
      MAX_STRIDE: [stride_y, stride_x]
    checks:
      - amends: zero-point
        passes: {in_t: i8, input_zp: 1x_ = -128}
        fails: [{input_zp: 1x_ = 1}, {weight_zp: 1x_ = -1}]
      - id: bias-length
        summary: The bias has one element for each output channel, or one for all.
        clause: ERROR_IF
        breach: invalid
        require: BC == channels or BC == 1
        message: the bias has {BC} elements, but must have {channels}{'' if channels == 1 else ' or 1'}
        help: Give it one element for each output channel.
        passes: [{}, {bias: 1x_}]
        fails: [{bias: 5x_}, {bias: 7x_}, {bias: 2x_}, {bias: "0x_"}]
    example: {input: 1x9x9x3x_, weight: 6x3x3x3x_, bias: 6x_, input_zp: 1x_ = 0, weight_zp: 1x_ = 0, stride: [2, 2]}
