format: 1
# More examples for ../channels.yaml.
examples:
  ethos-u/channels:
    passes:
      - {op: RESIZE, in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x2x2x65537x_, scale: [1, 1, 1, 1], output: 1x2x2x65537x_}
    fails:
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x1x1x65537x_, kernel: [1, 1], output: 1x1x1x65537x_}
      - {op: RESIZE, in_t: i8, mode: NEAREST_NEIGHBOR, input: 1x4x4x65537x_, output: 1x7x7x65537x_}
