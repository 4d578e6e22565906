format: 1
# ARGMAX on the Ethos-U55.
checks:
  - id: ethos-u55/argmax-type
    summary: ARGMAX reads i8.
    clause: Vela's constraints
    require: in_t != 'i16'
    message: the input is i16, but the NPU takes only i8
    help: RESCALE to i8 first, if scores that are close may tie.
    passes: {in_t: i8}
    fails: {in_t: i16}
  - id: ethos-u55/argmax-axis
    summary: ARGMAX runs along the last axis.
    clause: Vela's constraints
    after: axis-in-range
    require: axis == rank - 1
    message: the axis is {axis}, but the NPU searches only the last, {rank - 1}
    help: TRANSPOSE that axis to the end first.
    passes: {in_t: i8}
    fails: {in_t: i8, axis: 0, output: 3x_}
  - id: ethos-u55/argmax-depth
    summary: ARGMAX chooses among at most 127 elements.
    clause: Vela's constraints
    after: ethos-u55/argmax-axis
    require: input.shape[-1] <= MAX_ARGMAX_DEPTH
    message: the axis has {input.shape[-1]} elements, but the NPU searches at most {MAX_ARGMAX_DEPTH}
    help: Return the scores, and find the greatest on the CPU.
    passes: {in_t: i8, input: 2x127x_}
    fails:
      - {in_t: i8, input: 2x128x_}
      - {in_t: i8, input: 1x1x128x_, axis: 2, output: 1x1x_}
  - id: ethos-u55/argmax-batch
    summary: ARGMAX has sizes of 1 before its last three dimensions.
    clause: Vela's constraints
    require: product(input.shape[:-3]) == 1
    message: the sizes before the last three are {input.shape[:-3]}, but the NPU needs each to be 1
    help: RESHAPE the input to rank 3 first, with the searched axis last.
    passes: {in_t: i8, input: 1x2x2x3x_, axis: 3, output: 1x2x2x_}
    fails: {in_t: i8, input: 2x2x2x3x_, axis: 3, output: 2x2x2x_}
fixes:
  search-last-axis:
    for: [ethos-u55/argmax-axis, ethos-u55/argmax-batch]
    summary: ARGMAX is done on three dimensions, with its axis moved to the end.
    safety: safe
    when: in_t == 'i8' and input.shape[axis] <= MAX_ARGMAX_DEPTH and known(input.shape)
    build:
      sizes: around(input.shape, axis)
      moved: {op: TRANSPOSE, input1: {op: RESHAPE, input1: input, shape: sizes}, perms: [0, 2, 1]}
      rows: {op: RESHAPE, input1: input, shape: "[1, sizes[0], sizes[1]]"}
      found: {like: this, input: "moved if sizes[2] > 1 else rows", axis: 2}
      output: {op: RESHAPE, input1: found, shape: output.shape, if_needed: true}
    example: {in_t: i8, input: 2x5x3x4x_, axis: 1, output: 2x3x4x_}
  least-index:
    for: [ethos-u55/argmax-type, ethos-u55/argmax-depth, ethos-u55/argmax-axis, ethos-u55/argmax-batch]
    summary: ARGMAX of i16, or among up to 32767 elements, becomes the least index at which REDUCE_MAX's result is.
    safety: safe
    let: {depth: "input.shape[axis]"}
    when: fits(depth, 'i16') and input.storage in ['i8', 'i16'] and known(input.shape)
    otherwise: "{'' if fits(depth, 'i16') else 'the indices do not fit i16, the widest type that the NPU reduces'}"
    build:
      scores: {op: RESHAPE, input1: input, shape: "around(input.shape, axis)", if_needed: true}
      wide: {op: CAST, input: scores, output_type: i32}
      greatest: {op: CAST, input: {op: REDUCE_MAX, input: scores, axis: 1}, output_type: i32}
      # This is the index where the score is the greatest, and `depth` anywhere else.
      penalty: {op: MUL, input1: {op: SUB, input1: greatest, input2: wide}, input2: depth, shift: 0}
      indices: {op: CONST, values: range(depth), output_type: i32, output_shape: [1, depth, 1]}
      ranks: {op: MINIMUM, input1: {op: ADD, input1: penalty, input2: indices}, input2: depth}
      least: {op: REDUCE_MIN, input: {op: CAST, input: ranks, output_type: i16}, axis: 1}
      output: {op: RESHAPE, input1: {op: CAST, input: least, output_type: i32}, shape: output.shape}
    example: {in_t: i8, input: 2x1000x_}
