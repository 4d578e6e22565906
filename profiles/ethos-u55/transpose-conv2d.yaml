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
    breach: unsupported
    after: output-size
    require: >-
      [step_y, step_x] in [[1, 1], [2, 2]]
      or ([step_y, step_x] == [1, 2] and IH == KH == 1)
      or ([step_y, step_x] == [2, 1] and IW == KW == 1)
    message: >-
      the stride is {stride}, which acts here as {[step_y, step_x]}, but the NPU takes [1, 1], [2, 2], [1, 2] with
      an input and kernel of one row, and [2, 1] with those of one column
    help: Put zero points between the input's rows and columns, and use a stride of 1.
    passes: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
    fails: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0, stride: [3, 3], output: 1x27x27x6x_}
    more_examples: examples/transpose-conv2d.yaml
  - id: ethos-u55/transposed-type
    summary: TRANSPOSE_CONV2D reads i8.
    clause: Vela's compiler
    breach: unsupported
    require: in_t != 'i16'
    message: the input is i16, but Vela cannot merge this operator with a RESCALE, and the NPU cannot store i48
    help: Quantise this layer to 8 bits, which costs accuracy.
    passes: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
    fails: {in_t: i16, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0}
fixes:
  interleave:
    for: [ethos-u55/transposed-stride, ethos-u55/transposed-type]
    summary: A TRANSPOSE_CONV2D gets zero points between its input's rows and columns, and a stride of 1.
    safety: safe
    let:
      gap_y: stride_y - 1 if IH > 1 else 0
      gap_x: stride_x - 1 if IW > 1 else 0
      width: IW * (gap_x + 1)
    when: max(stride) > 1 and known(input.shape)
    build:
      columns:
        op: PAD
        input1: {op: RESHAPE, input1: input, shape: [N * IH, IW, IC]}
        padding: [0, 0, 0, 0, 0, gap_x * IC]
        pad_const: input_zp
      rows:
        op: PAD
        input1: {op: RESHAPE, input1: columns if gap_x > 0 else input, shape: [N * IH, 1, width * IC]}
        padding: [0, 0, 0, gap_y, 0, 0]
        pad_const: input_zp
      spread:
        op: SLICE
        input1:
          op: RESHAPE
          input1: rows if gap_y > 0 else columns
          shape: [N, IH * (gap_y + 1), width, IC]
        start: [0, 0, 0, 0]
        size: [N, IH * (gap_y + 1) - gap_y, width - gap_x, IC]
      output: {like: this, input: spread if gap_y + gap_x > 0 else input, stride: [1, 1]}
    example: {in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0, input_zp: 1x_ = 9, stride: [3, 4],
              out_pad: [-1, 1, -2, 0], output: 1x27x33x6x_}
  convolve:
    for: ethos-u55/transposed-type
    summary: A TRANSPOSE_CONV2D of i16 with a stride of 1 becomes a CONV2D with the kernel reversed.
    safety: safe
    when: stride == [1, 1] and weight.is_constant
    build:
      output:
        op: CONV2D
        like: this
        weight: rearranged(weight, [0, 1, 2, 3], [1, 2])
        pad: "[size - 1 + amount for size, amount in zip([KH, KH, KW, KW], out_pad)]"
        dilation: [1, 1]
    example: |
      func.func @main(%x: tensor<1x2x3x2xi16>) -> tensor<1x4x6x1xi16> {
        %weight = "tosa.const"() <{values = dense<1> : tensor<1x2x3x2xi8>}> : () -> tensor<1x2x3x2xi8>
        %zero8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
        %zero16 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
        %zero48 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
        %multiplier = "tosa.const"() <{values = dense<3> : tensor<1xi16>}> : () -> tensor<1xi16>
        %shift = "tosa.const"() <{values = dense<12> : tensor<1xi8>}> : () -> tensor<1xi8>
        %sum = tosa.transpose_conv2d %x, %weight, %zero48, %zero16, %zero8
          {acc_type = i48, out_pad = array<i64: 0, 0, -1, 0>, stride = array<i64: 2, 2>}
          : (tensor<1x2x3x2xi16>, tensor<1x2x3x2xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x4x6x1xi48>
        %y = tosa.rescale %sum, %multiplier, %shift, %zero48, %zero16 {scale32 = false,
          rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
          : (tensor<1x4x6x1xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<1x4x6x1xi16>
        return %y : tensor<1x4x6x1xi16>
      }
