format: 1
op: VARIABLE_WRITE
upgrade:
  when: is_cast or is_split
  build:
    column: {op: RESHAPE, input1: input1, shape: [input1.size, 1]}
    shifted: {op: ARITHMETIC_RIGHT_SHIFT, input1: column, input2: "[byte_shifts]", round: false}
    stored: {op: CAST, input: shifted if is_split else input1, output_type: stored_t}
    outputs: {like: this, input1: stored}
