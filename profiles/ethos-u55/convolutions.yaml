format: 1
# CONV2D, CONV3D and DEPTHWISE_CONV2D on the Ethos-U55.
parameters:
  is_conv2d:
    summary: Whether the operator is a CONV2D, or Vela rewrites it as one. Only then can it unroll a large stride.
let:
  # A stride has no effect on an output of 1, and a dilation none on a kernel of 1.
  steps: "[1 if OH == 1 else stride_y, 1 if OW == 1 else stride_x]"
  gaps: "[1 if KH == 1 else dilation_y, 1 if KW == 1 else dilation_x]"
  # Vela applies padding beforehand where it is as wide as the kernel, and merges a narrower PAD of zeros.
  is_padded: >-
    max(pad_top, pad_bottom, pad_left, pad_right) > 0
    and max(pad_top, pad_bottom) <= (KH - 1) * dilation_y and max(pad_left, pad_right) <= (KW - 1) * dilation_x
  outer_pad: input.sources[1].values if input.producer == 'PAD' and input.rank == 4 else [0, 0, 0, 0, 0, 0, 0, 0]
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
    help: Convolve with a smaller stride, and drop the extra rows and columns with a 1 by 1 MAX_POOL2D.
    passes: {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0, stride: [3, 2], output: 1x3x4x6x_}
    fails: {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0, stride: [6, 2], output: 1x2x4x6x_}
  - id: ethos-u55/wide-accumulator
    summary: A convolution of i16 is read by one RESCALE and nothing else, since the NPU cannot store i48.
    clause: Vela's constraints
    when: out_t == 'i48'
    require: output.users == ['RESCALE']
    message: the i48 output does not go to one RESCALE alone, and the NPU cannot store it
    help: Follow the convolution with one RESCALE, and use that result.
    passes: {in_t: i8, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0}
    fails: {in_t: i16, weight: 3x3x3x2x_ = 1, bias: 6x_ = 0}
