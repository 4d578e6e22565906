format: 1
op: FULLY_CONNECTED
summary: Multiplies each row by a matrix of weights, and adds a bias.
extends: zero-points
traits: [accumulates]
inputs:
  input: {type: in_t, shape: [N, IC]}
  weight: {type: weight_t, shape: [OC, IC]}
  bias: {type: out_t, shape: [BC]}
attributes:
  # Snapshots of LLVM after release 20 have plain attributes in place of quantization_info.
  acc_type: {kind: type, optional: true}
  input_zp: {kind: int, spelled: [quantization_info.input_zp, input_zp], default: 0}
  weight_zp: {kind: int, spelled: [quantization_info.weight_zp, weight_zp], default: 0}
outputs:
  output: {type: out_t, shape: [N, OC]}
types:
  - {in_t: [f32, f16, bf16], weight_t: in_t, out_t: f32, needs: MI or MT}
  - {in_t: f16, weight_t: f16, out_t: f16, needs: MI or MT}
  - {in_t: i8, weight_t: [i8, i4], out_t: i32}
  - {in_t: i16, weight_t: i8, out_t: i48}
let:
  channels: OC
  zero_points:
    input_zp: {element: input.storage, value: input_zp}
    weight_zp: {element: weight.storage, value: weight_zp}
checks:
  - amends: zero-point
    passes: {in_t: i8, input_zp: 1x_ = -128}
    fails: [{input_zp: 1x_ = 1}, {weight_zp: 1x_ = -1}]
  - {amends: zero-point-range, passes: {in_t: i8, input_zp: 127}, fails: {in_t: i8, input_zp: 128}}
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
  - id: accumulator-type
    summary: The acc_type that LLVM 20 writes is the output's type, or f32 for an output of f16.
    clause: Supported Data Types
    breach: invalid
    require: acc_type == out_t or (acc_type == 'f32' and out_t == 'f16')
    message: acc_type is {acc_type}, but the output is {out_t}
    help: Give acc_type the output's type.
    passes: [{acc_type: f32}, {in_t: i8, acc_type: i32}, {in_t: f16, out_t: f16, acc_type: f32}]
    fails: [{acc_type: f16}, {in_t: i8, acc_type: f32}, {in_t: f16, out_t: f16, acc_type: i32}]
# A convolution of images of one pixel, with an f32 accumulator for every float.
upgrade:
  let:
    rows: first_known([N, -1])
    depth: first_known([IC, -1])
    columns: first_known([OC, -1])
    is_widened: out_t == 'f32' and in_t in ['f16', 'bf16']
  build:
    image: {op: RESHAPE, input1: input, shape: [rows, 1, 1, depth]}
    filters: {op: RESHAPE, input1: weight, shape: [columns, 1, 1, depth]}
    wide_image: {op: CAST, input: image, output_type: f32}
    wide_filters: {op: CAST, input: filters, output_type: f32}
    pixels:
      op: CONV2D
      like: this
      input: wide_image if is_widened else image
      weight: wide_filters if is_widened else filters
      pad: [0, 0, 0, 0]
      stride: [1, 1]
      dilation: [1, 1]
      acc_type: "'f32' if is_float(out_t) else out_t"
      output_shape: [N, 1, 1, OC]
    output: {op: RESHAPE, input1: pixels, shape: [rows, columns]}
  example:
    - {in_t: i8, weight: 6x3x_ = 5, input_zp: -3, weight_zp: 2}
    - {in_t: i8, weight_t: i4, weight: 6x3x_ = -7}
multiplications: output.size * IC
example: {input: 2x3x_, weight: 6x3x_, bias: 6x_, output: 2x6x_, written_as: {quantization_info: conv_quant}}
