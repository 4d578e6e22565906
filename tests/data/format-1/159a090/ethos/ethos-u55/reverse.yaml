format: 1
# REVERSE on the Ethos-U55.
checks:
  - id: ethos-u55/reverse-axis
    summary: REVERSE leaves the last axis alone, unless the rank is above 4, or is 4 with a batch.
    clause: Vela's constraints
    after: axis-in-range
    when: rank < 4 or (rank == 4 and input1.shape[0] == 1)
    require: axis != rank - 1
    message: the axis is {axis}, but the NPU cannot reverse the last axis of {input1.shape}
    help: RESHAPE to add a last dimension of 1, and reverse that tensor.
    passes:
      - {in_out_t: i8, axis: 0}
      - {in_out_t: i8, input1: 2x1x2x2x_, axis: 3, output: 2x1x2x2x_}
      - {in_out_t: i8, input1: 1x1x1x1x1x_, axis: 4, output: 1x1x1x1x1x_}
    fails:
      - {in_out_t: i8, axis: 1}
      - {in_out_t: i8, input1: 1x1x1x1x_, axis: 3, output: 1x1x1x1x_}
      - {in_out_t: i8, input1: 2x1x1x_, axis: 2, output: 2x1x1x_}
      - {in_out_t: i8, input1: 1x1x1x2x_, axis: 3, output: 1x1x1x2x_}
    fix:
      summary: REVERSE of the last axis is done between RESHAPEs that add a dimension of 1 after it.
      safety: safe
      when: known(input1.shape)
      build:
        reversed: {op: REVERSE, input1: {op: RESHAPE, input1: input1, shape: "around(input1.shape, axis)"}, axis: 1}
        output: {op: RESHAPE, input1: reversed, shape: input1.shape}
