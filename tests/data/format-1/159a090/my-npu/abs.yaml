format: 1
op: ABS
checks:
  - id: my-npu/no-integer-abs
    require: in_out_t != 'i32'
    message: the device has no ABS of i32
    fails: {in_out_t: i32}
    fix:
      safety: safe
      build:
        negated: {op: SUB, input1: 0, input2: input1}
        output: {op: MAXIMUM, input1: input1, input2: negated}
