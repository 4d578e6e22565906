format: 1
# AVG_POOL2D on the Ethos-U55.
checks:
  - id: ethos-u55/average-kernel
    summary: A padded AVG_POOL2D has a kernel of at most 8 by 8.
    clause: Vela's constraints
    when: max(pad) > 0
    require: max(kernel) <= MAX_PADDED_AVERAGE
    message: >-
      the kernel is {kernel}, but with padding the NPU averages at most {[MAX_PADDED_AVERAGE, MAX_PADDED_AVERAGE]}
    help: Pad with a PAD operator first, if the padding may count towards the mean.
    passes:
      - {in_out_t: i8, kernel: [8, 2], pad: [1, 1, 0, 0], output: 1x2x4x3x_}
      - {in_out_t: i8, input: 1x2x9x1x_, kernel: [2, 9], stride: [3, 4], output: 1x1x1x1x_}
    fails: {in_out_t: i8, kernel: [9, 2], pad: [1, 0, 0, 0], output: 1x1x4x3x_}
