format: 1
op: [AVG_POOL2D, CONV2D, CONV3D, DEPTHWISE_CONV2D, MAX_POOL2D, RESIZE, TRANSPOSE_CONV2D]
let:
  MAX_NPU_CHANNELS: 65536
checks:
  - id: ethos-u/channels
    summary: A convolution, a pool or a resize reads at most 65536 channels.
    clause: Vela's constraints
    when: op != 'RESIZE' or output.shape != input.shape
    require: input.shape[-1] <= MAX_NPU_CHANNELS
    message: the input has {input.shape[-1]} channels, but the NPU reads at most {MAX_NPU_CHANNELS}
    help: >-
      SLICE the channels into groups of at most {MAX_NPU_CHANNELS}, and
      {'ADD' if op in ['CONV2D', 'CONV3D', 'TRANSPOSE_CONV2D'] else 'CONCAT'} the results.
    passes:
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x8x8x65536x_, output: 1x4x4x65536x_}
      - {op: RESIZE, in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x65537x_, scale: [1, 1, 1, 1], output: 1x2x2x65537x_}
    fails:
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x8x8x65537x_, output: 1x4x4x65537x_}
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x1x1x65537x_, kernel: [1, 1], output: 1x1x1x65537x_}
      - {op: RESIZE, in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x4x4x65537x_, output: 1x7x7x65537x_}
