format: 1
# CONV2D, CONV3D and DEPTHWISE_CONV2D on the Ethos-U55.
parameters:
  is_conv2d:
    summary: Whether the operator is a CONV2D, or Vela rewrites it as one. Only then can it unroll a large stride.
let:
  # A stride has no effect on an output of 1, and a dilation none on a kernel of 1.
  steps: "[stride_y if OH > 1 else 1, stride_x if OW > 1 else 1]"
  gaps: "[dilation_y if KH > 1 else 1, dilation_x if KW > 1 else 1]"
  # Vela applies padding beforehand where it is as wide as the kernel, and merges a narrower PAD of zeros.
  is_padded: >-
    max(pad_top, pad_bottom, pad_left, pad_right) > 0
    and max(pad_top, pad_bottom) <= (KH - 1) * dilation_y and max(pad_left, pad_right) <= (KW - 1) * dilation_x
  outer_pad: input.sources[1].values if input.producer == 'PAD' and input.rank == 4 else [0 for amount in range(8)]
  outer_pad_batch: outer_pad[:2]
  outer_pad_height: outer_pad[2:4]
  outer_pad_width: outer_pad[4:6]
  outer_pad_channels: outer_pad[6:]
  outer_pad_value: input.sources[2].value
  has_merged_pad: >-
    max(outer_pad_height[0], outer_pad_width[0]) > 0 and max(pad + outer_pad_batch + outer_pad_channels) == 0
    and max(outer_pad_height) < KH and max(outer_pad_width) < KW and outer_pad_value == 0
  is_unrolled: is_conv2d and gaps == [1, 1] and not is_padded and not has_merged_pad
  # It splits a larger dilation into several convolutions, which divides the stride by their common factor.
  is_split: >-
    max(gaps) > MAX_NPU_DILATION
    and all(any(step % n == 0 and gap % (step // n) == 0 for n in range(1, MAX_NPU_STRIDE + 1))
            for step, gap in zip(steps, gaps))
checks:
  - id: ethos-u55/convolution-stride
    summary: A convolution has strides of at most 3, unless it is a CONV2D with no padding and no dilation.
    clause: Vela's constraints
    after: output-size
    require: max(steps) <= MAX_NPU_STRIDE or is_unrolled or is_split
    message: >-
      the stride is {stride}, but the NPU takes at most {MAX_NPU_STRIDE}, except in a CONV2D with no dilation and no
      padding, be it from a PAD of zeros
    help: >-
      {'Join the borders to the input with CONCAT, and convolve with no padding' if is_conv2d and gaps == [1, 1] else
      'Convolve with a stride of 1, RESCALE, and drop the extra rows and columns with a 1 by 1 MAX_POOL2D'}.
    passes:
      - |
        // flags: --extension dynamic-sizes
        #pad = array<i64: 0, 0, 0, 0>
        #outer_pad = dense<[0, 0, 0, 0, 0, 0, 0, 0]> : tensor<8xindex>
        #fill = dense<0> : tensor<1xi8>
        func.func @main(%x: tensor<?x?x?x?xi8>) -> tensor<1x2x2x1xi32> {
          %outer_pad = tosa.const_shape {values = #outer_pad} : () -> !tosa.shape<8>
          %fill = "tosa.const"() <{values = #fill}> : () -> tensor<1xi8>
          %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
          %weight = "tosa.const"() <{values = dense<1> : tensor<1x2x3x2xi8>}> : () -> tensor<1x2x3x2xi8>
          %bias = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
          %padded = tosa.pad %x, %outer_pad, %fill
            : (tensor<?x?x?x?xi8>, !tosa.shape<8>, tensor<1xi8>) -> tensor<?x?x?x?xi8>
          %y = tosa.conv2d %padded, %weight, %bias, %zero, %zero
            {acc_type = i32, pad = #pad, stride = array<i64: 4, 4>, dilation = array<i64: 1, 1>}
            : (tensor<?x?x?x?xi8>, tensor<1x2x3x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x1xi32>
          return %y : tensor<1x2x2x1xi32>
        }
      - [&no-pad "0, 0, 0, 0, 0, 0, 0, 0", "0, 0, 0, 1, 0, 1, 0, 0"]
      - [*no-pad, "0, 0, 1, 2, 0, 0, 0, 0"]
      - [*no-pad, "0, 0, 0, 0, 1, 3, 0, 0"]
      - [*no-pad, "0, 1, 1, 0, 0, 0, 0, 0"]
      - [*no-pad, "0, 0, 1, 0, 0, 0, 1, 0"]
      - [&no-fill "0, 0, 0, 0]> : tensor<8xindex>\n#fill = dense<0>",
         "1, 0, 0, 0]> : tensor<8xindex>\n#fill = dense<1>"]
      - [*no-fill, "1, 0, 0, 0]> : tensor<8xindex>\n#fill = dense<-1>"]
      - ["0>\n#outer_pad = dense<[0, 0, 0", "3>\n#outer_pad = dense<[0, 0, 1"]
      - {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0, stride: [3, 2], output: 1x3x4x6x_}
      - {op: CONV2D, in_t: i8, input: 1x1x5x1x_, weight: 1x1x1x1x_ = 1, output: 1x2x2x1x_, stride: [1, 4],
         pad: [0, 1, 0, 0], bias: 1x_ = 0}
      - {op: CONV3D, in_t: i8, input: 1x3x1x7x1x_, weight: 1x1x1x3x1x_ = 1, output: 1x3x1x2x1x_, stride: [1, 1, 4],
         dilation: [1, 1, 1], pad: [0, 0, 0, 0, 0, 0], bias: 1x_ = 0}
      - {op: DEPTHWISE_CONV2D, in_t: i8, input: 1x7x3x1x_, weight: 3x2x1x2x_ = 1, output: 1x2x2x2x_, stride: [4, 1],
         bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x1x2x1x_, weight: 1x2x1x1x_ = 1, output: 1x1x2x1x_, stride: [4, 1],
         pad: [0, 1, 0, 0], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x2x3x1x_, weight: 1x2x2x1x_ = 1, output: 1x1x1x1x_, stride: [4, 4],
         dilation: [1, 2], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x2x6x1x_, weight: 1x1x2x1x_ = 1, output: 1x2x2x1x_, stride: [1, 4],
         dilation: [2, 1], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x7x1x1x_, weight: 1x3x1x1x_ = 1, output: 1x2x1x1x_, stride: [4, 2],
         dilation: [1, 5], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x2x1x1x_, weight: 1x1x2x1x_ = 1, output: 1x2x2x1x_, stride: [1, 4],
         pad: [0, 0, 5, 0], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x5x4x1x_, weight: 1x1x1x1x_ = 1, output: 1x2x2x1x_, stride: [4, 4],
         pad: [0, 0, 0, 1], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x2x16x1x_, weight: 1x2x3x1x_ = 1, output: 1x2x2x1x_, stride: [1, 9],
         dilation: [1, 3], pad: [0, 1, 0, 0], bias: 1x_ = 0}
      - op: CONV3D
        in_t: i8
        weight: 6x1x3x3x3x_ = 1
        bias: 6x_ = 0
        stride: [1, 6, 2]
        output: 1x9x2x4x6x_
        replace:
          - "(%input: tensor<1x9x9x9x3xi8>) -> tensor<1x9x2x4x6xi32> {"
          - |-
            (%x: tensor<1x8x9x9x3xi8>) -> tensor<1x9x2x4x6xi32> {
              %fill = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
              %depth = tosa.const_shape {values = dense<[0, 0, 1, 0, 0, 0, 0, 0, 0, 0]> : tensor<10xindex>}
                : () -> !tosa.shape<10>
              %input = tosa.pad %x, %depth, %fill
                : (tensor<1x8x9x9x3xi8>, !tosa.shape<10>, tensor<1xi8>) -> tensor<1x9x9x9x3xi8>
    fails:
      - {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0, stride: [6, 2], output: 1x2x4x6x_}
      - [*no-pad, "0, 0, 1, 0, 0, 0, 0, 0"]
      - [*no-pad, "0, 0, 0, 0, 1, 0, 0, 0"]
      - [*no-pad, "0, 0, 1, 1, 2, 2, 0, 0"]
      - {op: CONV3D, in_t: i8, weight: 6x2x3x3x3x_ = 1, bias: 6x_ = 0, stride: [1, 6, 2], output: 1x8x2x4x6x_}
      - {op: CONV3D, in_t: i8, input: 1x2x2x6x1x_, weight: 1x1x1x2x1x_ = 1, output: 1x3x2x2x1x_, stride: [1, 1, 4],
         dilation: [1, 1, 1], pad: [0, 1, 0, 0, 0, 0], bias: 1x_ = 0}
      - {op: CONV3D, in_t: i8, input: 1x2x1x7x1x_, weight: 1x1x1x1x1x_ = 1, output: 1x3x1x2x1x_, stride: [1, 4, 6],
         dilation: [1, 1, 1], pad: [1, 0, 0, 0, 0, 0], bias: 1x_ = 0}
      - {op: CONV3D, in_t: i8, input: 1x1x5x1x1x_, weight: 1x1x1x1x1x_ = 1, output: 1x3x2x1x1x_, stride: [1, 4, 9],
         dilation: [1, 1, 1], pad: [1, 1, 0, 0, 0, 0], bias: 1x_ = 0}
      - {op: DEPTHWISE_CONV2D, in_t: i8, input: 1x2x5x1x_, weight: 1x1x1x1x_ = 1, output: 1x2x2x1x_, stride: [1, 4],
         dilation: [1, 2], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x7x3x1x_, weight: 1x3x1x1x_ = 1, output: 1x1x2x1x_, stride: [1, 4],
         dilation: [3, 3], pad: [0, 0, 2, 0], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x5x4x1x_, weight: 1x1x2x1x_ = 1, output: 1x2x1x1x_, stride: [4, 1],
         dilation: [1, 3], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x1x7x1x_, weight: 1x1x2x1x_ = 1, output: 1x1x2x1x_, stride: [2, 6],
         pad: [0, 0, 0, 1], bias: 1x_ = 0}
      - {op: CONV2D, in_t: i8, input: 1x7x1x2x_, weight: 1x2x1x2x_ = 1, output: 1x2x1x1x_, stride: [4, 4],
         dilation: [2, 3], bias: 1x_ = 0}
  - id: ethos-u55/wide-accumulator
    summary: A convolution of i16 is read by one RESCALE and nothing else, since the NPU cannot store i48.
    clause: Vela's constraints
    when: out_t == 'i48'
    require: output.users == ['RESCALE']
    message: the i48 output does not go to one RESCALE alone, and the NPU cannot store it
    help: Follow the convolution with one RESCALE, and use that result.
    passes:
      - {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0}
      - |
        func.func @main(%x: tensor<1x1x1x1xi16>) -> tensor<1x1x1x1xi16> {
          %weight = "tosa.const"() <{values = dense<1> : tensor<1x1x1x1xi8>}> : () -> tensor<1x1x1x1xi8>
          %zero8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
          %zero16 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
          %zero48 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
          %multiplier = "tosa.const"() <{values = dense<3> : tensor<1xi16>}> : () -> tensor<1xi16>
          %shift = "tosa.const"() <{values = dense<8> : tensor<1xi8>}> : () -> tensor<1xi8>
          %sum = tosa.conv2d %x, %weight, %zero48, %zero16, %zero8
            {acc_type = i48, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
            : (tensor<1x1x1x1xi16>, tensor<1x1x1x1xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>)
            -> tensor<1x1x1x1xi48>
          %y = tosa.rescale %sum, %multiplier, %shift, %zero48, %zero16 {scale32 = false,
            rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
            : (tensor<1x1x1x1xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<1x1x1x1xi16>
          return %y : tensor<1x1x1x1xi16>
        }
    fails: {in_t: i16, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0}
fixes:
  # Vela would merge a PAD into the convolution again, but it leaves a CONCAT.
  join-borders:
    for: ethos-u55/convolution-stride
    summary: A padded CONV2D with a stride above 3 gets its borders from CONCATs, and is left with no padding.
    safety: safe
    let:
      amounts: "[outer_pad_height, outer_pad_width] if has_merged_pad else [pad[-4:-2], pad[-2:]]"
    when: is_conv2d and gaps == [1, 1] and input.storage == in_t and known(input.shape)
    build:
      source: input.sources[0] if has_merged_pad else input
      fill: outer_pad_value if has_merged_pad else input_zp.value
      y: input.rank - 3
      above_and_below:
        op: CONST
        each: amount in amounts[0]
        values: fill
        output_type: in_t
        output_shape: with_item(source.shape, y, amount)
      taller:
        op: CONCAT
        input1: "[part for part in [above_and_below[0], source, above_and_below[1]] if part.size > 0]"
        axis: y
        if_needed: true
      left_and_right:
        op: CONST
        each: amount in amounts[1]
        values: fill
        output_type: in_t
        output_shape: with_item(taller.shape, y + 1, amount)
      wider:
        op: CONCAT
        input1: "[part for part in [left_and_right[0], taller, left_and_right[1]] if part.size > 0]"
        axis: y + 1
        if_needed: true
      output: {like: this, input: wider, pad: "[0 for amount in pad]"}
    example:
      - {op: CONV2D, in_t: i8, weight: 6x3x3x3x_ = 1, bias: 6x_ = 0, input_zp: 1x_ = -7, stride: [4, 4],
         pad: [2, 2, 1, 1], input: 1x7x9x3x_, output: 1x3x3x6x_}
  drop-outputs:
    for: ethos-u55/convolution-stride
    summary: >-
      Any other convolution of i8 with a stride above 3 gets one that divides it, and a SLICE drops the extra outputs.
    safety: safe
    let:
      # This is for one side, counted from the end. The other is fixed in turn.
      side: -2 if steps[0] > MAX_NPU_STRIDE else -1
      smaller: max(n for n in range(1, MAX_NPU_STRIDE + 1) if stride[side] % n == 0)
      surplus: stride[side] // smaller
      folded: around(output.shape, side - 1)
    when: in_t == 'i8' and known(output.shape)
    otherwise: "{'the NPU cannot store the i48 that a smaller stride would give' if in_t == 'i16' else ''}"
    build:
      dense:
        like: this
        stride: with_item(stride, side, smaller)
        pad: with_item(pad, 2 * side + 1, pad[2 * side + 1] + stride[side] - smaller)
      groups: {op: RESHAPE, input1: dense, shape: "[folded[0], folded[1], surplus * folded[2]]"}
      firsts: {op: SLICE, input1: groups, start: [0, 0, 0], size: folded}
      output: {op: RESHAPE, input1: firsts, shape: output.shape}
    example:
      - {op: DEPTHWISE_CONV2D, in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0, input_zp: 1x_ = -7, stride: [4, 5],
         pad: [1, 1, 2, 2], output: 1x3x3x6x_}
