format: 1
# CONV3D on the Ethos-U55.
checks:
  - id: ethos-u55/kernel-depth
    summary: The kernel of a CONV3D has a depth of 1.
    clause: Vela's constraints
    require: KD == 1
    message: the kernel has a depth of {KD}, but the NPU takes only 1
    help: Write it as one convolution for each depth, and ADD the results.
    passes: {in_t: i8, weight: 6x1x3x3x3x_ = 1, bias: 6x_ = 0, output: 1x5x4x4x6x_}
    fails: {in_t: i8, weight: 6x3x3x3x3x_ = 1, bias: 6x_ = 0}
  - id: ethos-u55/wide-depth
    summary: A CONV3D of i16 has no stride or padding along the depth.
    clause: Vela's compiler
    after: ethos-u55/kernel-depth
    when: in_t == 'i16'
    require: is_conv2d
    message: >-
      the depth has the stride {stride_d} and padding {[pad_d0, pad_d1]}, but with i16 the NPU takes only 1 and
      [0, 0]
    help: Pad or slice the depth beforehand, or quantise this layer to 8 bits.
    passes: {in_t: i8, weight: 6x1x3x3x3x_ = 1, bias: 6x_ = 0, output: 1x5x4x4x6x_}
    fails: {in_t: i16, weight: 6x1x3x3x3x_ = 1, bias: 6x_ = 0, output: 1x5x4x4x6x_}
