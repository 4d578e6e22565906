format: 1
# REDUCE_MAX and REDUCE_MIN on the Ethos-U55.
checks:
  - id: ethos-u55/reduce-type
    summary: The greatest and least elements are found among i8 or i16.
    clause: Vela's constraints
    breach: unsupported
    require: in_out_t != 'i32'
    message: "{op} is on i32, but the NPU takes only i8 and i16"
    help: CAST to i16 first if the values fit it, or else RESCALE, which rounds them.
    passes: {in_out_t: i16}
    fails: {in_out_t: i32}
    fix:
      summary: REDUCE_MAX or REDUCE_MIN of i32 becomes a MAXIMUM or MINIMUM of two halves, until one element is left.
      safety: safe
      when: known(input.shape)
      build:
        depth: input.shape[axis]
        # The halves of an odd length overlap.
        lengths: "[((depth - 1) >> level) + 1 for level in range(bit_length(depth - 1))]"
        greatest:
          op: MAXIMUM
          each: length in lengths
          chain: input
          input1: &first-half
            op: SLICE
            input1: previous
            start: "[0 for size in input.shape]"
            size: with_item(input.shape, axis, (length + 1) // 2)
          input2: &second-half
            op: SLICE
            input1: previous
            start: with_item([0 for size in input.shape], axis, length // 2)
            size: with_item(input.shape, axis, (length + 1) // 2)
        least: {op: MINIMUM, each: length in lengths, chain: input, input1: *first-half, input2: *second-half}
        output: greatest if op == 'REDUCE_MAX' else least
      example: {in_out_t: i32, input: 2x13x3x_, axis: 1, output: 2x1x3x_}
