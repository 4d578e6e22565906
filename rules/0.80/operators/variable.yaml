format: 1
op: VARIABLE
limits:
  MAX_LOG2_SIZE: >-
    max([bit_length(product(placeholders_as_dynamic(var_shape)) * ((bits(type) + 7) // 8)) - 1]
    + [bit_length(size) for size in var_shape])
checks:
  - amends: initial-shape
    fails:
      - "tosa.variable @state = dense<0.0> : tensor<4xf32>"
      - '"tosa.variable"() <{name = "state", type = tensor<4xf32>, initial_value = dense<0.0> : tensor<3xf32>}> : () -> ()'
upgrade:
  - when: (is_cast or is_split) and known(initial_value.rank)
    let: &stored
      stored_shape: "[product(placeholders_as_dynamic(var_shape)), len(byte_shifts)] if is_split else var_shape"
    build:
      is_zero: all(value == 0 for index, value in extremes(initial_value))
      bytes: 0 if is_zero else [[value >> shift & 255 for shift in byte_shifts] for value in initial_value.values]
      stored: {op: CONST, values: bytes if is_split else initial_value, output_type: stored_t, output_shape: stored_shape}
      outputs: {like: this, type: stored_t, var_shape: stored_shape, initial_value: stored}
  - when: is_cast or is_split
    let: *stored
    build:
      outputs: {like: this, type: stored_t, var_shape: stored_shape}
