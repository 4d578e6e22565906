format: 1
op: [MAX_POOL2D, AVG_POOL2D]
checks:
  - id: my-npu/square-kernel
    require: kernel_y == kernel_x
    message: the kernel is {kernel}, but the pooling unit takes only squares
    help: Pool along one side at a time.
