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
    help: Use a PAD with the zero point instead, if the padding may count towards the mean.
    passes:
      - {in_out_t: i8, kernel: [8, 2], pad: [1, 1, 0, 0], output: 1x2x4x3x_}
      - {in_out_t: i8, input: 1x2x9x1x_, kernel: [2, 9], stride: [3, 4], output: 1x1x1x1x_}
    fails: {in_out_t: i8, kernel: [9, 2], pad: [1, 0, 0, 0], output: 1x1x4x3x_}
fixes:
  # Padding does not count towards a mean, so a PAD would change the result.
  pool-edges-apart:
    for: [ethos-u55/average-kernel, ethos-u55/pool-stride]
    summary: A padded AVG_POOL2D becomes an unpadded one for the middle, and one with a smaller kernel for each edge.
    safety: safe
    when: known(input.shape + output.shape)
    build:
      # This is for one side. The other is fixed in turn.
      axis: 1 if max(pad_top, pad_bottom) > 0 else 2
      side: sides[axis - 1]
      starts: "[i * side.step - side.before for i in range(side.out)]"
      inside: "[start for start in starts if 0 <= start <= side.size - side.extent]"
      # Where the first and the last window of each pool start.
      groups: >-
        [(start, inside[-1] if start in inside[:1] else start) for start in starts if start not in inside[1:]]
      pools:
        like: this
        each: first, last in groups
        input:
          op: SLICE
          input1: input
          start: with_item([0, 0, 0, 0], axis, max(first, 0))
          size: with_item(input.shape, axis, min(last + side.extent, side.size) - max(first, 0))
          if_needed: true
        kernel: with_item(kernel, axis - 1, min(first + side.extent, side.size) - max(first, 0))
        stride: stride if last > first else with_item(stride, axis - 1, 1)
        pad: "[0, 0, pad_left, pad_right] if axis == 1 else [0, 0, 0, 0]"
      output: {op: CONCAT, input1: pools, axis: axis, if_needed: true}
    example: {in_out_t: i8, input: 1x12x4x2x_, kernel: [9, 3], stride: [2, 2], pad: [2, 1, 1, 0], input_zp: 1x_ = 3,
              output: 1x4x2x2x_}
