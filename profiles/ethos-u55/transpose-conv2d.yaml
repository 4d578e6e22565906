format: 1
# TRANSPOSE_CONV2D on the Ethos-U55.
let:
  # A stride has no effect where only one row or column is computed.
  step_y: 1 if OH - max(out_pad_top, 0) - max(out_pad_bottom, 0) == 1 else stride_y
  step_x: 1 if OW - max(out_pad_left, 0) - max(out_pad_right, 0) == 1 else stride_x
checks:
  - id: ethos-u55/transposed-stride
    summary: TRANSPOSE_CONV2D has strides of 1 or of 2, the same in each direction that has more than one element.
    clause: Vela's constraints
    after: output-size
    require: >-
      [step_y, step_x] in [[1, 1], [2, 2]]
      or ([step_y, step_x] == [1, 2] and IH == KH == 1)
      or ([step_y, step_x] == [2, 1] and IW == KW == 1)
    message: >-
      the stride is {stride}, which acts here as {[step_y, step_x]}, but the NPU takes [1, 1], [2, 2], [1, 2] with
      an input and kernel of one row, and [2, 1] with those of one column
    help: Upsample in steps of 2, or with a RESIZE and a CONV2D.
    passes:
      - {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 2], output: 1x1x1x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 1], out_pad: [0, 1, 0, 0],
         output: 1x2x1x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x1x2x1x_ = 1, bias: 1x_ = 0, stride: [2, 2], out_pad: [1, 0, -1, 0],
         output: 1x2x1x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x2x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 2], out_pad: [0, -1, 0, 0],
         output: 1x1x1x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x3x2x1x_ = 1, bias: 1x_ = 0, stride: [1, 3], out_pad: [0, 0, -1, 1],
         output: 1x3x2x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 3], out_pad: [0, 0, 1, 0],
         output: 1x1x2x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x3x2x1x_ = 1, bias: 1x_ = 0, stride: [1, 2], out_pad: [-1, 0, 0, -1],
         output: 1x2x1x1x_}
      - {in_t: i8, input: 1x1x2x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [1, 2], output: 1x1x3x1x_}
      - {in_t: i8, input: 1x1x1x1x_, weight: 1x3x1x1x_ = 1, bias: 1x_ = 0, stride: [2, 1], out_pad: [-1, 0, 0, 0],
         output: 1x2x1x1x_}
    fails:
      - {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0, stride: [3, 3], output: 1x27x27x6x_}
      - {in_t: i8, input: 1x1x2x1x_, weight: 1x2x1x1x_ = 1, bias: 1x_ = 0, stride: [2, 2], out_pad: [-1, 1, 0, 0],
         output: 1x2x3x1x_}
      - {in_t: i8, input: 1x1x2x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [2, 3], output: 1x1x4x1x_}
      - {in_t: i8, input: 1x2x2x1x_, weight: 1x1x1x1x_ = 1, bias: 1x_ = 0, stride: [1, 2], output: 1x2x3x1x_}
      - {in_t: i8, input: 1x2x2x1x_, weight: 1x2x1x1x_ = 1, bias: 1x_ = 0, stride: [1, 2], out_pad: [0, 1, 0, 0],
         output: 1x4x3x1x_}
      - {in_t: i8, input: 1x2x1x1x_, weight: 1x2x1x1x_ = 1, bias: 1x_ = 0, stride: [3, 1], output: 1x5x1x1x_}
      - {in_t: i8, input: 1x1x2x1x_, weight: 1x3x1x1x_ = 1, bias: 1x_ = 0, stride: [2, 1], output: 1x3x2x1x_}
      - {in_t: i8, input: 1x2x2x1x_, weight: 1x3x2x1x_ = 1, bias: 1x_ = 0, stride: [2, 1], out_pad: [0, 0, -1, 0],
         output: 1x5x2x1x_}
  - id: ethos-u55/transposed-type
    summary: TRANSPOSE_CONV2D reads i8.
    clause: Vela's compiler
    require: in_t != 'i16'
    message: the input is i16, but Vela cannot merge this operator with a RESCALE, and the NPU cannot store i48
    help: Quantise this layer to 8 bits.
    passes: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
    fails: {in_t: i16, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
