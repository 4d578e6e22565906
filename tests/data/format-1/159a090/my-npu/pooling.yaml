format: 1
op: [MAX_POOL2D, AVG_POOL2D]
checks:
  - id: my-npu/square-kernel
    require: kernel_y == kernel_x
    message: the kernel is {kernel}, but the pooling unit takes only squares
    help: Pool along one side at a time.
    passes: {in_out_t: i8}
    fails: {in_out_t: i8, kernel: [2, 1], stride: [2, 1], output: 1x4x8x3x_}
    fix:
      safety: safe
      when: op == 'MAX_POOL2D' and is_integer(in_out_t) and kernel == stride and max(pad) == 0
      build:
        rows: {op: RESHAPE, input1: input, shape: [N * OH, kernel_y, IW * C]}
        pooled_rows: {op: REDUCE_MAX, input: rows, axis: 1}
        columns: {op: RESHAPE, input1: pooled_rows, shape: [N * OH * OW, kernel_x, C]}
        pooled: {op: REDUCE_MAX, input: columns, axis: 1, if_needed: true}
        output: {op: RESHAPE, input1: pooled, shape: output.shape}
      example: {in_out_t: i8, kernel: [2, 4], stride: [2, 4], output: 1x4x2x3x_}
