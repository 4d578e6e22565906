format: 1
# More examples for ../pools.yaml.
examples:
  ethos-u55/pool-stride:
    passes:
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x6x4x1x_, kernel: [2, 2], stride: [4, 2], output: 1x2x2x1x_}
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x1x10x1x_, kernel: [2, 8], stride: [4, 2], pad: [0, 1, 0, 0],
         output: 1x1x2x1x_}
    fails:
      - {op: MAX_POOL2D, in_out_t: i8, input: 1x1x4x1x_, kernel: [2, 2], stride: [2, 4], pad: [0, 1, 1, 1],
         output: 1x1x2x1x_}
