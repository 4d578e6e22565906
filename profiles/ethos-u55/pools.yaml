format: 1
# AVG_POOL2D and MAX_POOL2D on the Ethos-U55.
let:
  pool_sides:
    height: {size: IH, out: OH, extent: kernel_y, step: stride_y, before: pad_top, after: pad_bottom}
    width: {size: IW, out: OW, extent: kernel_x, step: stride_x, before: pad_left, after: pad_right}
checks:
  - id: ethos-u55/pool-stride
    summary: A padded pool has strides of at most 3.
    clause: Vela's constraints
    after: output-size
    when: max(pad) > 0
    each: row in pool_sides
    # A profile that amends this check may use any of these names.
    let:
      {side: row.name, size: row.size, out: row.out, extent: row.extent, step: row.step, before: row.before,
       after: row.after}
    require: step <= MAX_NPU_STRIDE or out == 1
    message: the stride of the {side} is {step}, but with padding the NPU takes at most {MAX_NPU_STRIDE}
    help: Pad with a PAD operator first.
    passes: {in_out_t: i8, stride: [3, 2], pad: [0, 0, 1, 1], output: 1x3x5x3x_}
    fails: {in_out_t: i8, stride: [6, 2], pad: [0, 0, 1, 1], output: 1x2x5x3x_}
