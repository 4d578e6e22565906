format: 1
# AVG_POOL2D and MAX_POOL2D on the Ethos-U55.
checks:
  - id: ethos-u55/pool-stride
    summary: A padded pool has strides of at most 3.
    clause: Vela's constraints
    breach: unsupported
    after: output-size
    when: max(pad) > 0
    each: side, * in sides
    require: step <= MAX_NPU_STRIDE or out == 1
    message: the stride of the {side} is {step}, but with padding the NPU takes at most {MAX_NPU_STRIDE}
    help: >-
      {"Use a PAD with the type's least value instead" if op == 'MAX_POOL2D' else
      'Use a PAD with the zero point instead, if the padding may count towards the mean'}.
    passes: {in_out_t: i8, stride: [3, 2], pad: [0, 0, 1, 1], output: 1x3x5x3x_}
    fails: {in_out_t: i8, stride: [6, 2], pad: [0, 0, 1, 1], output: 1x2x5x3x_}
    more_examples: examples/pools.yaml
