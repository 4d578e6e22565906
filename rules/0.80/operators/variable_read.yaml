format: 1
op: VARIABLE_READ
upgrade:
  - when: is_cast
    build:
      stored: {like: this, output_type: stored_t, output_shape: output1.shape}
      output1: {op: CAST, input: stored, output_type: in_out_t}
  - when: is_split
    build:
      stored: {like: this, output_type: i8, output_shape: [output1.size, len(byte_shifts)]}
      wide: {op: CAST, input: stored, output_type: i32}
      # The last byte keeps its sign.
      digits: {op: BITWISE_AND, input1: wide, input2: "[[255 for shift in byte_shifts[1:]] + [-1]]"}
      terms: {op: MUL, input1: digits, input2: "[[1 << shift for shift in byte_shifts]]", shift: 0}
      column: {op: REDUCE_SUM, input: terms, axis: 1}
      whole: {op: RESHAPE, input1: column, shape: output1.shape}
      narrow: {op: CAST, input: whole, output_type: in_out_t}
      output1: whole if in_out_t == 'i32' else narrow
