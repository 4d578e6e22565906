format: 1
# A convolution with zero points, a bias and a dilation.
extends: window
parameters:
  zero_points: {summary: "Each zero point, with its element type.", fields: [name, element, value]}
  BC: {summary: The bias's length.}
  channels: {summary: The number of the output's channels.}
  dilation: {summary: The dilation in each direction.}
checks:
  - id: zero-point
    summary: Only i8 has a zero point other than 0.
    clause: ERROR_IF
    breach: invalid
    each: name, element, zero_point in zero_points
    require: element == 'i8' or zero_point == 0
    message: "{name} is {zero_point}, but must be 0 for {element}; only i8 has other zero points"
    help: Set it to 0, and apply the offset with a separate operator.
    passes: {in_t: i8, input_zp: 1x_ = -128}
    fails: [{input_zp: 1x_ = 1}, {weight_zp: 1x_ = -1}]
  - id: bias-length
    summary: The bias has one element for each output channel, or one for all.
    clause: ERROR_IF
    breach: invalid
    require: BC == channels or BC == 1
    let:
      or_one: "'' if channels == 1 else 'or 1'"
    message: the bias has {BC} elements, but must have {channels} {or_one}
    help: Give it one element for each output channel.
    passes: [{}, {bias: 1x_}]
    fails: [{bias: 5x_}, {bias: 7x_}, {bias: 2x_}, {bias: "0x_"}]
  - id: dilation-positive
    summary: Each dilation is at least 1.
    clause: ERROR_IF
    breach: invalid
    require: is_window_valid
    message: the dilation is {dilation}, but must be at least 1
    help: A dilation of 1 is an ordinary convolution.
    passes: {dilation: [2, 2], output: 1x3x3x6x_}
    fails: [{dilation: [0, 1]}, {dilation: [1, 0]}]
fixes:
  drop-remainder:
    example:
      - {input: 1x10x9x3x_}
      - {in_t: i8, input: 1x8x10x3x_, stride: [2, 3], pad: [1, 1, 1, 1], output: 1x4x4x6x_}
      - {input: 1x9x11x3x_, stride: [2, 4], dilation: [1, 2], pad: [0, 0, 0, 1], output: 1x4x2x6x_}
  in-f32:
    for: type/needs-version
    summary: A convolution into f32 of float types that only TOSA 1.1 takes is done in f32, which holds them exactly.
    safety: safe
    when: outputs[0].element == 'f32' and all(is_float(x.element) and bits(x.element) in [8, 16, 32] for x in inputs[:2])
    build:
      wide: {op: CAST, each: "factor in inputs[:2]", input: factor, output_type: f32, if_needed: true}
      output: {like: this, input: "wide[0]", weight: "wide[1]", input_zp: 0, weight_zp: 0, output_type: f32}
    example: {in_t: f16, weight_t: f32, out_t: f32, acc_t: f32}
