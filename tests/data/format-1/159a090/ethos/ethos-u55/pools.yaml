format: 1
# AVG_POOL2D and MAX_POOL2D on the Ethos-U55.
checks:
  - id: ethos-u55/pool-stride
    summary: A padded pool has strides of at most 3.
    clause: Vela's constraints
    after: output-size
    when: max(pad) > 0
    each: side, * in sides
    require: step <= MAX_NPU_STRIDE or out == 1
    message: the stride of the {side} is {step}, but with padding the NPU takes at most {MAX_NPU_STRIDE}
    help: >-
      {"Use a PAD with the type's least value instead" if op == 'MAX_POOL2D' else
      'Use a PAD with the zero point instead, if the padding may count towards the mean'}.
    passes:
      - {in_out_t: i8, stride: [3, 2], pad: [0, 0, 1, 1], output: 1x3x5x3x_}
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x6x4x1x_, kernel: [2, 2], stride: [4, 2], output: 1x2x2x1x_}
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x1x10x1x_, kernel: [2, 8], stride: [4, 2], pad: [0, 1, 0, 0],
         output: 1x1x2x1x_}
    fails:
      - {in_out_t: i8, stride: [6, 2], pad: [0, 0, 1, 1], output: 1x2x5x3x_}
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x1x4x1x_, kernel: [2, 2], stride: [2, 4], pad: [0, 1, 1, 1],
         output: 1x1x2x1x_}
