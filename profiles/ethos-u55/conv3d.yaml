format: 1
# CONV3D on the Ethos-U55.
checks:
  - id: ethos-u55/kernel-depth
    summary: The kernel of a CONV3D has a depth of 1.
    clause: Vela's constraints
    breach: unsupported
    require: KD == 1
    message: the kernel has a depth of {KD}, but the NPU takes only 1
    help: Join the {KD} frames of each window along the channels, and the weights likewise.
    passes: {in_t: i8, weight: 6x1x3x3x3x_ = 1, bias: 6x_ = 0, output: 1x5x4x4x6x_}
    fails: {in_t: i8, weight: 6x3x3x3x3x_ = 1, bias: 6x_ = 0}
  - id: ethos-u55/wide-depth
    summary: A CONV3D of i16 has no stride or padding along the depth.
    clause: Vela's compiler
    breach: unsupported
    after: ethos-u55/kernel-depth
    when: in_t == 'i16'
    require: is_conv2d
    message: >-
      the depth has the stride {stride_d} and padding {[pad_d0, pad_d1]}, but with i16 the NPU takes only 1 and
      [0, 0]
    help: PAD the depth and pick its frames beforehand, or quantise this layer to 8 bits, which costs accuracy.
    passes: {in_t: i8, weight: 6x1x3x3x3x_ = 1, bias: 6x_ = 0, output: 1x5x4x4x6x_}
    fails: {in_t: i16, weight: 6x1x3x3x3x_ = 1, bias: 6x_ = 0, output: 1x5x4x4x6x_}
fixes:
  stack-frames:
    for: [ethos-u55/kernel-depth, ethos-u55/wide-depth]
    summary: The frames that a CONV3D reads for one output are joined along the channels, for a kernel of depth 1.
    safety: safe
    when: is_integer(in_t) and known(input.shape + output.shape) and weight.is_constant
    build:
      # The extra frames at the end complete the last stride, and are dropped with the rest of it.
      padded:
        op: PAD
        input1: {op: RESHAPE, input1: input, shape: [N, ID, IH * IW, IC]}
        padding: [0, 0, pad_d0, pad_d1 + stride_d - 1, 0, 0, 0, 0]
        pad_const: input_zp
        if_needed: true
      frames:
        op: SLICE
        each: k in range(KD)
        input1: padded
        start: [0, k * dilation_d, 0, 0]
        size: [N, OD * stride_d, IH * IW, IC]
        if_needed: true
      stacked: {op: CONCAT, input1: frames, axis: 3, if_needed: true}
      strided:
        op: SLICE
        input1: {op: RESHAPE, input1: stacked, shape: [N * OD, stride_d * IH * IW, KD * IC]}
        start: [0, 0, 0]
        size: [N * OD, IH * IW, KD * IC]
      output:
        like: this
        input: {op: RESHAPE, input1: strided if stride_d > 1 else stacked, shape: [N, OD, IH, IW, KD * IC]}
        weight: {op: CONST, values: "rearranged(weight, [0, 2, 3, 1, 4])", output_shape: [OC, 1, KH, KW, KD * IC]}
        pad: "[0, 0] + pad[2:]"
        stride: "[1] + stride[1:]"
        dilation: "[1] + dilation[1:]"
    example: {in_t: i8, weight: 6x3x3x3x3x_ = 1, bias: 6x_ = 0, input_zp: 1x_ = 5, pad: [1, 1, 0, 0, 1, 1],
              dilation: [2, 1, 1], output: 1x4x4x5x6x_}
