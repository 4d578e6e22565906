format: 1
# ARGMAX on the Ethos-U55.
checks:
  - id: ethos-u55/argmax-type
    summary: ARGMAX reads i8.
    clause: Vela's constraints
    require: in_t != 'i16'
    message: the input is i16, but the NPU takes only i8
    help: RESCALE to i8 first.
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
    help: RESHAPE the input to rank 3 first.
    passes: {in_t: i8, input: 1x2x2x3x_, axis: 3, output: 1x2x2x_}
    fails: {in_t: i8, input: 2x2x2x3x_, axis: 3, output: 2x2x2x_}
